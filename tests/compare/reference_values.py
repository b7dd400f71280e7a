"""Prints the rows of the tables in metrics.c, which makes the same pictures.

Needs scikit-image, TESSERA_CORPUS, and on PYTHONPATH the LDR functions of
python/flip_api.py from NVIDIA's repository (NVlabs/flip, commit dd5d0f8).
"""
import os

import numpy as np
from flip_api import compute_ldrflip
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

y, x, c = np.mgrid[0:150, 0:203, 0:3]


def pattern(x):
    ramps = (x * (c + 1) + y * (3 - c)) % 256
    checks = (x // 9 + y // 7 + c) % 2 * 255
    grain = (x * x * 7 + y * y * 13 + x * y * 3 + c * 101) % 256
    return np.where(y < 50, ramps, np.where(y < 100, checks, grain))


base = pattern(x)
noise = (x * 31 + y * y * 17 + c * 5) % 21 - 10
changes = {
    "BRIGHTER": base + 1,
    "NOISY": base + noise,
    "MOVED": pattern(x + 1),
    "INVERTED": 255 - base,
    "LESS_BLUE": np.where(c == 2, base // 2, base),
    "ONE_PIXEL": np.where((x == 127) & (y == 64), 255 - base, base),
}


def ssim(pair):
    return structural_similarity(
        *pair, data_range=1, channel_axis=2, gaussian_weights=True,
        use_sample_covariance=False)


def flip(pair):
    return compute_ldrflip(*(np.moveaxis(p, 2, 0) for p in pair)).mean()


def read(name):
    path = os.path.join(os.environ["TESSERA_CORPUS"], name)
    return np.asarray(Image.open(path).convert("RGBA")) / 255


for name, changed in changes.items():
    pair = [np.clip(picture, 0, 255) / 255 for picture in (base, changed)]
    psnr = peak_signal_noise_ratio(*pair, data_range=1)
    print(f"{{{name}, {psnr:.7f}, {ssim(pair):.9f}, {flip(pair):.7g}}},")

for stems in ("1a 1b", "2a 2b", "4a 4b", "5a 5b", "8a 5b"):
    names = [f"diff/{stem}.png" for stem in stems.split()]
    a, b = map(read, names)
    differing = ((a != b).any(2) & (a[..., 3] + b[..., 3] > 0)).sum()
    views = [[p[..., :3] * p[..., 3:] + behind * (1 - p[..., 3:])
              for p in (a, b)] for behind in (0, 1)]
    print(f'{{"{names[0]}", "{names[1]}", {differing}, '
          f"{min(map(ssim, views)):.9f}, {max(map(flip, views)):.7g}}},")
