"""One kernel for a network that trains alone and for a stack of them under `torch.func.vmap`."""

from collections.abc import Callable

from torch import Tensor
from torch._C import _functorch as functorch


def over_runs(function: Callable[..., Tensor], *arguments: object) -> Tensor:
    """Call a function that wants a leading `runs` axis on each tensor, and puts one on its result.

    Alone, that axis has length one. Under `vmap` it is the mapped axis, and the function runs as
    if outside `vmap`, so it may be the `apply` of any `torch.autograd.Function`. It must be given
    every tensor that it uses. Other arguments pass unchanged.

    A `Function` with a `vmap` rule is the public way to do this, but calling one takes longer than
    a small layer's arithmetic.
    """
    mapping = functorch.peek_interpreter_stack()
    if mapping is None:
        return function(*_each_tensor(lambda x: x.unsqueeze(0), arguments)).squeeze(0)
    level, runs = mapping.level(), functorch.CVmapInterpreterPtr(mapping).batchSize()
    stacked = _each_tensor(lambda x: functorch._remove_batch_dim(x, level, runs, 0), arguments)
    paused = functorch.pop_dynamic_layer_stack()
    try:
        result = function(*stacked)
    finally:
        functorch.push_dynamic_layer_stack(paused)
    return functorch._add_batch_dim(result, 0, level)


def _each_tensor(change: Callable[[Tensor], Tensor], arguments: tuple[object, ...]) -> list[object]:
    return [change(each) if isinstance(each, Tensor) else each for each in arguments]
