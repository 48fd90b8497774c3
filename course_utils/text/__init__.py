"""The chores of the text lessons: the film reviews, the pretrained encoder and its vectors."""

import warnings

from course_utils.text.e5 import pretrained_folder
from course_utils.text.encoders import encode, encoder_handle
from course_utils.text.reviews import load_reviews

__all__ = ["encode", "encoder_handle", "load_reviews", "pretrained_folder"]

# tensorflow-hub warns of its own import of pkg_resources, which a learner can do nothing about.
warnings.filterwarnings("ignore", "pkg_resources is deprecated", module="tensorflow_hub")
# The hub clients warn that they found no notebook widgets. Our progress is plain text.
warnings.filterwarnings("ignore", "IProgress not found", module="tqdm")
