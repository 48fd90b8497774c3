"""Two scripts that train across machines. Lesson 11 shows and explains them."""
