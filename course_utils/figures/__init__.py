"""The style of the figures, the plots that several lessons share, and diagrams."""
