"""Prints what problemtools gives each submission on each package, as one JSON line a package.

The arguments are the scoring validator, the folder of submissions, and then the packages. The
programs are compiled once, and the default grader's own code runs in this process, since starting
Python for every group would take most of the time.
"""

import contextlib
import io
import json
import runpy
import sys
import tempfile
from pathlib import Path

from problemtools import languages, metadata, model, run
from problemtools.context import Context
from problemtools.diagnostics import LoggingDiagnostics
from problemtools.judge import SubmissionJudge


def run_grader(infile, outfile, errfile, args):
    sys.argv = ["default_grader", *args]
    sys.stdin = io.StringIO(Path(infile).read_text())
    with open(outfile, "w") as output, contextlib.redirect_stdout(output):
        runpy.run_path(str(model.DEFAULT_GRADER.path))
    return 0, 0.0


def outcome(results):
    in_range = True
    for result in results:
        if isinstance(result.test_node, model.TestDataGroup) and result.score is not None:
            lowest, highest = result.test_node.get_score_range()
            in_range = in_range and lowest <= result.score <= highest
    return {"verdict": results[-1].verdict, "score": results[-1].score, "in_range": in_range}


def main(validator_path, submissions_path, *packages):
    model.DEFAULT_GRADER.run = run_grader
    config = languages.load_language_config(Path.cwd())
    scoring_validator = run.get_program(validator_path, config)
    submissions = run.find_programs(submissions_path, config)
    diagnostics = LoggingDiagnostics.create("scores")
    with tempfile.TemporaryDirectory() as scratch:
        work_dir = Path(scratch)
        for program in [scoring_validator, *submissions]:
            assert program.compile(work_dir).success, program
        for package in map(Path, packages):
            settings = metadata.load_metadata(package)
            data = model.load_testdata(package, settings)
            has_validator = any(package.glob("output_validator*"))
            validator = scoring_validator if has_validator else model.DEFAULT_VALIDATOR
            outcomes = []
            for submission in submissions:
                judge = SubmissionJudge(
                    submission,
                    validator,
                    settings,
                    data,
                    work_dir,
                    Context(),
                    model.Graders(),
                    diagnostics,
                )
                outcomes.append(outcome(judge.judge(10)))
            print(json.dumps(outcomes))


main(*sys.argv[1:])
