"""Embedding a plan in a TFLite model."""

from collections.abc import Sequence
from typing import Literal

from memplan import _native
from memplan._errors import Note
from memplan._files import File, native_file
from memplan._inputs import Graph
from memplan._options import LoadOptions, for_loading, for_planning
from memplan._plan import Plan, native_of
from memplan._worker import Worker, warn


class MicroModel:
    """A TFLite model that is to carry its own plan, for TFLite Micro.

        model = memplan.MicroModel("kws.tflite")
        Path("planned.tflite").write_bytes(model.with_plan(memplan.plan(model.graph)))

    With `aliasing="none"`, a reshape copies its input and does not share its bytes. `overlap_ops`
    and `overlap_by` are your promise about the firmware's kernels, as for `plan`.
    """

    def __init__(
        self,
        file: File,
        *,
        aliasing: Literal["views", "none"] | None = None,
        overlap_ops: Sequence[str] | None = None,
        overlap_by: Literal["row", "pixel"] | None = None,
    ) -> None:
        worker = Worker()
        planning = for_planning({"aliasing": aliasing}, worker)
        loading: LoadOptions = {"overlap_ops": overlap_ops, "overlap_by": overlap_by}
        given = for_loading([native_file(file)], loading, worker)
        self._native = worker.run(lambda: _native.open_micro_model(given, planning))

    @property
    def graph(self) -> Graph:
        """The model as the interpreter runs it, which is not the graph that `load_graph` gives."""
        return Graph._wrap(self._native.graph)

    @property
    def bytes_without_plan(self) -> int:
        """What the interpreter's own planner needs for the same tensors, without scratch."""
        return self._native.bytes_without_plan()

    def with_plan(self, plan: Plan) -> bytes:
        """The model's bytes, with a plan of `graph` embedded.

        An unsafe plan is refused. A plan that saves no memory gives a `Note`.
        """
        if note := self._native.note_if_no_gain(native_of(plan)):
            warn(Note._of(note))
        return self._native.with_plan(native_of(plan))
