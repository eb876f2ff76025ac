"""An exported program or an FX graph, reduced to a module and a value for each placeholder."""

import fnmatch
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.export.graph_signature import ConstantArgument, InputKind, OutputKind

from memplan._errors import BadInputError
from memplan._files import File, InputFile, name_of


@dataclass(frozen=True)
class Program:
    """`examples` has each placeholder's real or fake value, by name. The sets hold names.

    The examples in `recorded` come from the graph's `meta`, so they do not show what shares memory.
    `buffers` has the module's name for each placeholder that is one. If the program is functional,
    `new_values` has the node that replaces each of those that it mutates.
    """

    module: torch.fx.GraphModule
    examples: dict[str, Any]
    external: set[str]
    recorded: set[str]
    buffers: dict[str, str] = field(default_factory=dict)
    new_values: dict[str, str] = field(default_factory=dict)
    has_ranges: bool = False


def load_exported(file: File) -> torch.export.ExportedProgram:
    """Reads what `torch.export.save` wrote."""
    try:
        if not isinstance(file, InputFile):
            with open(file, "rb") as stream:
                return torch.export.load(stream)
        contents = file.contents.encode() if isinstance(file.contents, str) else file.contents
        return torch.export.load(io.BytesIO(contents))
    except OSError as error:
        raise BadInputError(f"{name_of(file)}: {error.strerror or error}; check the path") from None
    except Exception as error:
        raise BadInputError(
            f"{name_of(file)}: PyTorch cannot load it; give a file that torch.export.save wrote, "
            f"and import any custom operators that it uses first: {error}"
        ) from error


def read_program(
    source: object,
    args: Sequence[Any] | None,
    kwargs: Mapping[str, Any] | None,
    external: list[str],
) -> Program:
    if isinstance(args, torch.Tensor):
        raise TypeError("args is a tuple of the program's arguments; write (x,)")
    if isinstance(source, torch.export.ExportedProgram):
        program = _from_exported(source, args, kwargs)
    elif isinstance(source, torch.fx.GraphModule):
        if kwargs:
            raise BadInputError("an FX graph takes its arguments by position; give them in args")
        program = _from_module(source, args)
    else:
        raise TypeError(
            f"give an ExportedProgram, its file or a GraphModule, not {type(source).__name__}; "
            "torch.export.export(model, args) makes one"
        )

    for pattern in external:
        matches = fnmatch.filter(program.examples, pattern)
        if not matches:
            names = ", ".join(program.examples)
            raise BadInputError(f"external: {pattern!r} matches no placeholder; they are {names}")
        program.external.update(matches)
    return program


def _placeholders(module: torch.fx.GraphModule) -> list[torch.fx.Node]:
    return [node for node in module.graph.nodes if node.op == "placeholder"]


def _traced_value(node: torch.fx.Node) -> Any:
    for key in ("val", "example_value"):
        if key in node.meta:
            return node.meta[key]
    raise BadInputError(f"the graph does not record what {node.name!r} is; give example args")


def _from_exported(
    exported: torch.export.ExportedProgram,
    args: Sequence[Any] | None,
    kwargs: Mapping[str, Any] | None,
) -> Program:
    nodes = _placeholders(exported.graph_module)
    specs = exported.graph_signature.input_specs
    recorded = set()
    if args is None and kwargs is None:
        # Unlike the traced values of a saved program, the real weights show which are tied.
        state = {**exported.constants, **exported.state_dict}
        pairs = list(zip(nodes, specs, strict=True))
        values = [_recorded_value(node, spec, state) for node, spec in pairs]
        recorded = {node.name for node, spec in pairs if spec.target not in state}
    else:
        try:
            values = exported._graph_module_flat_inputs(tuple(args or ()), dict(kwargs or {}))
        except (RuntimeError, ValueError, AssertionError) as error:
            raise BadInputError(
                f"the arguments do not suit the program; give ones it was exported for: {error}"
            ) from error
    examples = {node.name: value for node, value in zip(nodes, values, strict=True)}
    external = {
        node.name
        for node, spec in zip(nodes, specs, strict=True)
        if spec.kind != InputKind.USER_INPUT
    }
    buffers = dict(exported.graph_signature.inputs_to_buffers)
    placeholder_of = {buffer: name for name, buffer in buffers.items()}
    new_values = {
        placeholder_of[spec.target]: spec.arg.name
        for spec in exported.graph_signature.output_specs
        if spec.kind == OutputKind.BUFFER_MUTATION
    }
    return Program(exported.graph_module, examples, external, recorded, buffers, new_values)


def _recorded_value(node: torch.fx.Node, spec: Any, state: Mapping[str, Any]) -> Any:
    if isinstance(spec.arg, ConstantArgument):
        return spec.arg.value
    return state[spec.target] if spec.target in state else _traced_value(node)


def _from_module(module: torch.fx.GraphModule, args: Sequence[Any] | None) -> Program:
    nodes = _placeholders(module)
    if args is None:
        traced = {node.name: _traced_value(node) for node in nodes}
        return Program(module, traced, external=set(), recorded=set(traced))

    values = list(module.graph.process_inputs(*args))
    # A placeholder's own argument is its default.
    values += [node.args[0] for node in nodes[len(values) :] if node.args]
    if len(values) != len(nodes):
        raise BadInputError(f"args has {len(values)} values; give the graph's {len(nodes)}")
    examples = {node.name: value for node, value in zip(nodes, values, strict=True)}
    return Program(module, examples, external=set(), recorded=set())
