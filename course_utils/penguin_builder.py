"""The penguins as a TFDS data set, in real units.

The catalogue's own `penguins` needs the network, and its default form was scaled over all rows.
"""

from collections.abc import Iterator

import numpy as np
import tensorflow_datasets as tfds

from course_utils.datasets import load_penguins

MEASUREMENTS = {
    "bill_length_mm": "Length of the bill, in millimetres",
    "bill_depth_mm": "Depth of the bill from top to bottom, in millimetres",
    "flipper_length_mm": "Length of a flipper, in millimetres",
    "body_mass_g": "Body mass, in grams",
}


class PalmerPenguins(tfds.core.GeneratorBasedBuilder):
    """The 342 penguins that were measured."""

    VERSION = tfds.core.Version("1.0.0")

    def _info(self) -> tfds.core.DatasetInfo:
        features = {
            name: tfds.features.Scalar(np.float32, doc=doc) for name, doc in MEASUREMENTS.items()
        }
        features["species"] = tfds.features.ClassLabel(
            names=["Adelie", "Chinstrap", "Gentoo"], doc="The species of the bird"
        )
        return tfds.core.DatasetInfo(
            builder=self,
            description="Adult penguins measured near Palmer Station, Antarctica, 2007 to 2009.",
            features=tfds.features.FeaturesDict(features),
            supervised_keys=({name: name for name in MEASUREMENTS}, "species"),
        )

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Iterator]:
        return {"train": self._generate_examples()}

    def _generate_examples(self) -> Iterator[tuple[int, dict]]:
        birds = load_penguins()[[*MEASUREMENTS, "species"]].dropna()
        yield from enumerate(birds.to_dict("records"))
