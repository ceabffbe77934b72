"""Runs workloads on eager PyTorch. Each line of input is a request in JSON, and gets a line in reply."""
import array
import functools
import json
import math
import os
import sys

import torch
import torch.nn.functional as F

# Full float32, as on our side. PyTorch would otherwise use TF32 in convolutions.
torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False
torch.backends.cudnn.benchmark = True
on_gpu = torch.cuda.is_available()
if on_gpu:
    torch.cuda.set_device(int(os.environ.get("ISOTENSOR_CUDA_DEVICE") or 0))
device = "cuda" if on_gpu else "cpu"
program = {}


@functools.lru_cache(maxsize=None)
def same_padding(shape, size, stride):
    """The padding of width and of height. An odd one has more at the end."""
    totals = [max((math.ceil(n / stride) - 1) * stride + size - n, 0) for n in (shape[3], shape[2])]
    return [side for total in totals for side in (total // 2, total - total // 2)]


def windowed(run, size, stride, fill):
    def layer(x):
        left, right, top, bottom = padding = same_padding(x.shape, size, stride)
        if left == right and top == bottom:
            return run(x, (top, left))
        return run(F.pad(x, padding, value=fill), 0)

    return layer


def convolution(weights, bias, stride, groups):
    return windowed(lambda x, padding: F.conv2d(x, weights, bias, stride, padding, 1, groups), weights.shape[2], stride, 0)


def max_pool(size, stride):
    return windowed(lambda x, padding: F.max_pool2d(x, size, stride, padding), size, stride, -math.inf)


def describe():
    if not on_gpu:
        return {"name": f"{torch.__version__} on the CPU", "isSoftware": True}
    square = torch.ones(8, 8, device=device)
    (square @ square).cpu()
    with open("/proc/self/maps") as maps:
        folders = [os.path.dirname(line.split(None, 5)[5]) for line in maps if "/libcublas.so" in line]
    found = {"cublasFolder": folders[0]} if folders else {}
    return {"name": f"{torch.__version__} on {torch.cuda.get_device_name()}", "isSoftware": False, **found}


def prepare(source, file, tensors):
    given = []
    with open(file, "rb") as data:
        for each in tensors:
            values = bytearray(data.read(4 * math.prod(each["shape"])))
            dtype = getattr(torch, each["dtype"])
            given.append(torch.frombuffer(values, dtype=dtype).reshape(each["shape"]).to(device))
    program.update(torch=torch, F=F, convolution=convolution, max_pool=max_pool, given=given)
    exec(source, program)


def result(file):
    output = program["forward"]()
    values = array.array("f", bytes(4 * output.numel()))
    torch.frombuffer(values, dtype=torch.float32).copy_(output.flatten())
    with open(file, "wb") as data:
        values.tofile(data)
    return list(output.shape)


def repeat(count):
    forward = program["forward"]
    for _ in range(count):
        forward()
    if on_gpu:
        torch.cuda.synchronize()


def dispose():
    program.clear()
    torch.cuda.empty_cache()


with torch.inference_mode():
    for request in sys.stdin:
        name, *arguments = json.loads(request)
        print(json.dumps(globals()[name](*arguments)), flush=True)
