"""Holds a plan for ranges to the plans for each of their points."""

import itertools
import re
import warnings

from support import ScratchTest

import memplan


def plan_or_error(path, **options):
    try:
        with warnings.catch_warnings(action="ignore", category=memplan.Note):
            graph = memplan.load_graph(path, **options)
            return graph, memplan.plan(graph, aliasing="all", effort=0)
    except memplan.BadInputError as error:
        return error, None


def views_of(plan):
    return {name for name, tensor in plan.tensors.items() if tensor.alias == "view"}


class EveryPointTest(ScratchTest):
    def check_ranges(self, path, ranges, **options):
        """Returns the number of valid points. Conditions leave the others out."""
        spans = [range(least, most + 1) for least, most in ranges.values()]
        points = [dict(zip(ranges, values, strict=True)) for values in itertools.product(*spans)]
        exact = [(point, *plan_or_error(path, dims=point, **options)) for point in points]
        valid = [each for each in exact if each[2] is not None]
        invalid = [point for point, _, plan in exact if plan is None]
        if not valid:
            return 0

        dims = {name: f"{least}..{most}" for name, (least, most) in ranges.items()}
        if invalid:
            self.check_refusal(plan_or_error(path, dims=dims, **options)[0], invalid)
        where = [self.leaving_out(point) for point in invalid]
        graph, plan = plan_or_error(path, dims=dims, where=where, **options)
        self.assertIsNotNone(plan, graph)
        self.check_points(plan, valid)
        self.assertFalse(any(plan.graphs[0].covers(point) for point in invalid))
        return len(valid)

    @staticmethod
    def leaving_out(point):
        code = " + ".join(f"{1000**place}*{name}" for place, name in enumerate(point))
        return f"{code} != {eval(code, {}, point)}"

    def check_refusal(self, error, invalid):
        self.assertIsInstance(error, memplan.BadInputError)
        named, condition = re.search(r"is at (.*), which --where '(.*)'", str(error)).groups()
        point = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", named)}
        self.assertIn(point, invalid)
        self.assertFalse(eval(condition, {}, point))

    def check_points(self, plan, valid):
        greatest = dict.fromkeys(plan.tensors, 0)
        for point, _, exact in valid:
            sizes = plan.graphs[0].sizes_at(point)
            for name, tensor in plan.tensors.items():
                if tensor.role == "workspace" or name not in exact.tensors:
                    continue
                self.assertEqual(sizes[name], exact.tensors[name].bytes, (name, point))
                self.assertEqual(eval(tensor.size or str(tensor.bytes), {}, point), sizes[name])
                greatest[name] = max(greatest[name], sizes[name])
        for name, tensor in plan.tensors.items():
            if tensor.role != "workspace":
                self.assertEqual(tensor.bytes, greatest[name], name)

        dynamic = set().union(*(exact.graphs[0].dynamic for _, _, exact in valid))
        self.assertEqual(set(plan.graphs[0].dynamic), dynamic)
        if dynamic or any(tensor.role == "workspace" for tensor in plan.tensors.values()):
            return
        self.assertEqual(views_of(plan), set.intersection(*(views_of(each[2]) for each in valid)))
        for point, graph, _ in valid:
            self.assertEqual(memplan.verify(graph, plan), [], point)
