"""Where torch runs."""

import torch


def best_device() -> torch.device:
    """CUDA when there is one. An empty CUDA_VISIBLE_DEVICES keeps deglut on the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"
