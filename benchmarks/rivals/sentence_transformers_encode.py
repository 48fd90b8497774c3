"""Encode sentences with sentence-transformers on the CPU, and print its rate as JSON.

Run it with a Python that has sentence-transformers. The course's environment does not.
"""

import argparse
import json
from pathlib import Path
from time import perf_counter

import numpy as np
from sentence_transformers import SentenceTransformer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="a name on Hugging Face")
parser.add_argument("sentences", type=Path, help="a JSON list of strings")
parser.add_argument("vectors", type=Path, help="the .npy file to write")
options = parser.parse_args()

texts = json.loads(options.sentences.read_bytes())
encoder = SentenceTransformer(options.model, device="cpu")
settings = {"prompt": "query: ", "normalize_embeddings": True}
encoder.encode(texts[:64], **settings)  # the first call is slower, on both sides

began = perf_counter()
vectors = encoder.encode(texts, **settings)
print(json.dumps({"per_second": len(texts) / (perf_counter() - began)}))
np.save(options.vectors, vectors)
