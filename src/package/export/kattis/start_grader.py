# Added by gridjudge. Kattis starts a submission from this file, and keeps the contestant's file
# name. The grader imports that file as `solution`.
import importlib.machinery
import importlib.util
import os
import runpy
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))


class SolutionFinder:
    def __init__(self, path: str) -> None:
        self.path = path

    def find_spec(self, name: str, *_: object) -> "importlib.machinery.ModuleSpec | None":
        if name != "solution":
            return None
        loader = importlib.machinery.SourceFileLoader(name, self.path)
        return importlib.util.spec_from_file_location(name, self.path, loader=loader)


def start(grader: str, included: "list[str]") -> None:
    names = [name for name in os.listdir(FOLDER) if name.endswith((".py", ".py3"))]
    submitted = [name for name in names if name not in included]
    if len(submitted) == 1:
        finder = SolutionFinder(os.path.join(FOLDER, submitted[0]))
        sys.meta_path.insert(0, finder)
    runpy.run_path(os.path.join(FOLDER, grader), run_name="__main__")
