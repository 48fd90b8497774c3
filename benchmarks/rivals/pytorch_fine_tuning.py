"""Do lesson 08's fine-tuning in PyTorch on the CPU, and print its times as JSON.

It gets the lesson's own batches and head, stores the outputs of the lower layers, and trains the
upper ones. Run it with a Python that has transformers 5. The course's environment does not.

Usage: python pytorch_fine_tuning.py JOB_FILE float32|mixed_bfloat16
"""

import json
import sys
from functools import partial
from pathlib import Path
from time import perf_counter

import torch
from torch.nn import functional
from transformers import BertModel, get_cosine_schedule_with_warmup

job = json.loads(Path(sys.argv[1]).read_bytes())  # `JOB` in ../text_models.py writes it
precision = partial(torch.autocast, "cpu", torch.bfloat16, enabled=sys.argv[2] == "mixed_bfloat16")
backbone = BertModel.from_pretrained(
    job["pretrained"], hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
)
layers = backbone.encoder.layer
upper, backbone.encoder.layer = layers[-job["trained_layers"] :], layers[: -job["trained_layers"]]
head = torch.nn.Linear(backbone.config.hidden_size, 1)
head.load_state_dict({name: torch.tensor(values) for name, values in job["head"].items()})


@torch.no_grad()
@precision()
def store_outputs(batches: list) -> list[tuple[torch.Tensor, ...]]:
    stored = []
    for ids, labels in (map(torch.tensor, batch) for batch in batches):
        stored.append((backbone(ids, attention_mask=ids != 0).last_hidden_state, ids != 0, labels))
    return stored


def logits_of(tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    with precision():
        for layer in upper:
            tokens = layer(tokens, mask[:, None, None, :])
    return head(functional.normalize((tokens.float() * mask[:, :, None]).sum(dim=1))).squeeze(1)


def fine_tune(batches: list[tuple[torch.Tensor, ...]]) -> None:
    weights = [*upper.parameters(), *head.parameters()]
    optimizer = torch.optim.Adam(weights, job["learning_rate"], eps=1e-7)  # Keras's epsilon
    schedule = get_cosine_schedule_with_warmup(optimizer, job["warm_up"], job["steps"])
    for _ in range(job["epochs"]):
        for index in torch.randperm(len(batches)):
            tokens, mask, labels = batches[index]
            functional.binary_cross_entropy_with_logits(logits_of(tokens, mask), labels).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()


torch.manual_seed(0)
began = perf_counter()
train, validation, _ = map(store_outputs, job["batches"])
stored_at = perf_counter()
fine_tune(train)
times = {"storing": stored_at - began, "training": perf_counter() - stored_at}
with torch.no_grad():
    correct = torch.cat([(logits_of(x, mask) > 0) == labels for x, mask, labels in validation])
print(json.dumps(times | {"accuracy": correct.float().mean().item()}))
