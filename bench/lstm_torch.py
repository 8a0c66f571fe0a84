"""Prints PyTorch's best CPU seconds for an epoch of the LSTM's loss, by batch size, as JSON."""

import json
import sys
import time

import numpy as np
import torch

STEPS, FEATURES, HIDDEN = 50, 16, 32


def epoch_seconds(windows: torch.Tensor, batch: int) -> float:
    labels = (torch.arange(len(windows)) % 2).float()
    layer = torch.nn.LSTM(FEATURES, HIDDEN, batch_first=True)
    heads = torch.nn.Linear(HIDDEN, 2)
    parameters = [*layer.parameters(), *heads.parameters()]
    adam = torch.optim.AdamW(parameters, lr=0.01, fused=True)
    start = time.process_time()
    for picks in torch.randperm(len(windows)).split(batch):
        states, _ = layer(windows[picks])
        peaks, levels = heads(states).unbind(2)
        margins = peaks.logsumexp(1) - np.log(STEPS) + levels.mean(1)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(margins, labels[picks])
        adam.zero_grad()
        # No penalty, noise or clipping, which Telltale's epoch includes.
        loss.backward()
        adam.step()
    return time.process_time() - start


def main() -> None:
    torch.set_num_threads(1)
    windows = torch.from_numpy(np.fromfile(sys.argv[1], np.float32).reshape(-1, STEPS, FEATURES))
    print(json.dumps({batch: min(epoch_seconds(windows, batch) for _ in range(3))
                      for batch in (32, 128, 512)}))


if __name__ == "__main__":
    main()
