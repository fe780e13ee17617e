"""Times PyTorch for TransformerRows, and prints the milliseconds of each case on a line."""

import statistics
import sys

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel


def millis(work):
    """The median of 9 samples of 10 calls, each sample behind a call that keeps the GPU busy."""
    samples = []
    for _ in range(20 + 9):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        work()
        start.record()
        for _ in range(10):
            work()
        end.record()
        end.synchronize()
        samples.append(start.elapsed_time(end) / 10)
    return statistics.median(samples[20:])


def numbers(*shape):
    return torch.randn(*shape, device="cuda", dtype=torch.half)


def attention(tokens, width, *head_sizes):
    for size in head_sizes:
        q, k, v = (numbers(1, width // size, tokens, size) for _ in range(3))
        for causal in (False, True):
            with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
                print(millis(lambda: functional.scaled_dot_product_attention(q, k, v, is_causal=causal)))


def prompt(width, hidden, layers, heads, key_heads, vocabulary, *lengths):
    size = width // heads

    def matrix(rows, columns):
        return numbers(rows, columns) / columns**0.5

    embedding, gains = numbers(vocabulary, width), numbers(width)
    weights = [
        (matrix(width + 2 * key_heads * size, width), matrix(width, width), matrix(2 * hidden, width), matrix(width, hidden))
        for _ in range(layers)
    ]

    def forward(tokens, turns):
        def norm(x):
            return functional.rms_norm(x, (width,), gains, 1e-5)

        state = embedding[tokens]
        for query_key_value, output, gate_up, down in weights:
            joined = functional.linear(norm(state), query_key_value).view(1, len(tokens), -1, size)
            pairs = joined[:, :, : heads + key_heads].float().unflatten(-1, (-1, 2))
            turned = torch.view_as_real(torch.view_as_complex(pairs) * turns).flatten(-2).half().transpose(1, 2)
            values = joined[:, :, heads + key_heads :].transpose(1, 2)
            attended = functional.scaled_dot_product_attention(
                turned[:, :heads], turned[:, heads:], values, is_causal=True, enable_gqa=True
            )
            state = torch.addmm(state, attended.transpose(1, 2).reshape(len(tokens), width), output.T)
            gate, up = functional.linear(norm(state), gate_up).chunk(2, dim=-1)
            state = torch.addmm(state, functional.silu(gate) * up, down.T)
        return functional.linear(norm(state[-1:]), embedding)

    for length in lengths:
        tokens = torch.arange(length, device="cuda")
        angles = tokens[:, None, None] * 10000 ** (-torch.arange(0, size, 2, device="cuda") / size)
        turns = torch.polar(torch.ones_like(angles), angles)
        forward(tokens, turns)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            forward(tokens, turns)
        print(millis(graph.replay))


with torch.no_grad():
    {"attention": attention, "prompt": prompt}[sys.argv[1]](*map(int, sys.argv[2:]))
