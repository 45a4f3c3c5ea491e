"""Make this process ready to train, and say in one line what it lacks."""

from edubook.errors import EdubookError

OUT_OF_MEMORY = (
    "The run was stopped or killed, perhaps for lack of memory, and wrote nothing. "
    "Try fewer workers, as with --jobs 1."
)
NEEDS_LIBOMP = "On macOS, LightGBM needs OpenMP. Install it with: brew install libomp"


def prepare_torch(device: str) -> None:
    """Limit torch to one thread for the whole process, and check that it can use the device.

    On macOS, torch's threads crash a process that has loaded LightGBM, which has its own OpenMP.
    """
    import torch

    torch.set_num_threads(1)
    if device.startswith("cuda") and not torch.backends.cuda.is_built():
        release = torch.__version__.partition("+")[0]
        raise EdubookError(
            "This PyTorch is the CPU build, so it can't use device cuda. On Linux, get the other "
            f"with: pip uninstall torch && pip install torch=={release}. "
            "For Windows, see pytorch.org."
        )
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise EdubookError(f"PyTorch can't use device {device!r}: {cause}") from None
