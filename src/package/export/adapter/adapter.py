from __future__ import annotations

import atexit
import gc
import io
import json
import os
import shutil
import sys
import tempfile
import traceback
import types
from typing import NoReturn

# A ruling is the share of a test's points, or one of these.
FAILED = -1.0
NO_RULING = 2.0
REJECTING_CODES = (1, 2, 4, 8)
WRONG_WORDS = ("wrong answer ", "wrong output format ", "unexpected eof ")


def number_after(start: str, text: str) -> float:
    try:
        return float(text[len(start) :].split()[0].rstrip(")"))
    except (IndexError, ValueError):
        return -1.0


def flush_files() -> None:
    """Flushes what the program left open, as its own exit would."""
    for item in gc.get_objects():
        if issubclass(type(item), io.IOBase):
            try:
                item.flush()
            except (OSError, ValueError):
                continue


class Adapter:
    def __init__(self, settings: str) -> None:
        self.settings = json.loads(settings)
        self.role: str = self.settings["role"]
        self.own: str = self.settings["own"]
        self.caller: str = self.settings["caller"]
        self.full_points: float = self.settings["full_points"]
        self.folder = ""
        self.report = 2
        # A crash has no exit code.
        self.code: int | None = None
        self.leave = os._exit

    def read(self, name: str) -> str | None:
        if not os.path.exists(self.folder + name):
            return None
        with open(self.folder + name, "rb") as file:
            return file.read().decode(errors="replace")

    def ruling_of_line(self, line: str, is_first: bool, opens_with_ok: bool) -> float:
        """Any line may quote the contestant, so it counts only if it fits the exit code."""
        code = self.code
        is_trusted = code == 0 and is_first
        if line.startswith("FAIL "):
            return FAILED if is_trusted or code == 3 else NO_RULING
        if line.startswith(WRONG_WORDS):
            return 0 if is_trusted or code in REJECTING_CODES else NO_RULING
        if line.startswith("points ") and (is_trusted or code == 7):
            number = number_after("points ", line)
            share = number / (self.full_points or (100 if number > 1 else 1))
        elif line.startswith("partially correct ("):
            number = number_after("partially correct (", line)
            has_its_code = code in (number, number + 50)
            if code in REJECTING_CODES and not is_first:
                return NO_RULING
            if not (has_its_code or (code == 0 and not opens_with_ok) or (code == 7 and is_first)):
                return NO_RULING
            share = number / 100
        else:
            return NO_RULING
        if 0 <= share <= 1:
            return share
        return FAILED if is_first else NO_RULING

    def testlib_ruling(self, notes: str) -> float:
        """The lowest ruling wins, so that a quoted line can never raise the score."""
        lowest = NO_RULING
        for index, line in enumerate(notes.split("\n")):
            lowest = min(lowest, self.ruling_of_line(line, index == 0, notes.startswith("ok ")))
        if lowest != NO_RULING:
            return lowest
        if self.code in REJECTING_CODES:
            return 0
        return 1 if self.code == 0 else FAILED

    def kattis_ruling(self) -> float:
        if self.code != 42:
            return 0 if self.code == 43 else FAILED
        if not self.settings["reads_scores"]:
            return 1
        share = 1.0
        points = self.read("score.txt")
        multiplier = self.read("score_multiplier.txt")
        if points is not None:
            share = number_after("", points) / self.full_points if self.full_points else FAILED
        elif multiplier is not None:
            share = number_after("", multiplier)
        # A full score may be a rounded decimal.
        if abs(share - 1) < 1e-9:
            return 1
        return share if 0 <= share <= 1 else FAILED

    def tell_kattis(self, ruling: float) -> int:
        for name in ("score.txt", "score_multiplier.txt", "output.txt"):
            if os.path.exists(self.folder + name):
                os.remove(self.folder + name)
        if ruling <= 0:
            return 43 if ruling == 0 else 1
        if ruling < 1:
            with open(self.folder + "score_multiplier.txt", "w") as file:
                file.write(f"{ruling:.12f}\n")
        return 42

    def tell_testlib(self, ruling: float, message: str) -> int:
        shutil.rmtree(self.folder, ignore_errors=True)
        points = ruling * self.settings["reported_full_points"]
        reports = {1.0: ("ok", 0), 0.0: ("wrong answer", 1), FAILED: ("FAIL", 3)}
        word, code = reports.get(ruling, (f"points {points:.10f}", 7))
        # Hydro obeys these words in a message.
        message = message.replace("score(", "score (").replace("status(", "status (")
        # On one line, no part of the message can pass for a report.
        os.write(self.report, f"{word} {' '.join(message[:1000].split())}\n".encode())
        return code

    def tell_validity(self, is_valid: bool) -> int:
        if self.caller == "kattis":
            return 42 if is_valid else 43
        return 0 if is_valid else 3

    def judge_code(self) -> int:
        flush_files()
        if self.role == "validator":
            valid_codes = {"testlib": [0], "kattis": [42], "either": [0, 42]}
            return self.tell_validity(self.code in valid_codes[self.own])
        message = self.read("judgemessage.txt") or self.read("notes.txt") or ""
        if self.code is None:
            ruling = FAILED
        elif self.own == "kattis":
            ruling = self.kattis_ruling()
        else:
            ruling = self.testlib_ruling(message)
        if 0 < ruling < 1 and not self.settings["keeps_scores"]:
            ruling = 0
        if self.caller == "kattis":
            return self.tell_kattis(ruling)
        return self.tell_testlib(ruling, message)

    def finish(self) -> NoReturn:
        code = 3
        try:
            code = self.judge_code()
        finally:
            self.leave(code)

    def finish_with(self, status: int) -> NoReturn:
        self.code = status
        self.finish()

    def translate(self, given: list[str]) -> list[str]:
        """Sets up the files and streams of the program's protocol, and returns its arguments."""
        if self.caller == "either":
            # A converter may have moved the program to a judge that passes a feedback folder.
            self.caller = "kattis" if given[2:] and os.path.isdir(given[2]) else "testlib"
        if self.caller == "kattis":
            self.folder = given[2] + "/"
            answer, output = given[1], self.folder + "output.txt"
        else:
            parent = "." if os.access(".", os.W_OK) else None
            self.folder = tempfile.mkdtemp(prefix="feedback-", dir=parent) + "/"
            answer, output = given[2] if given[2:] else os.devnull, given[1]
            self.report = os.dup(2)
        if "testlib" in (self.caller, self.own):
            notes = "judgemessage.txt" if self.own == "testlib" else "notes.txt"
            os.dup2(os.open(self.folder + notes, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644), 2)
        if self.own == "testlib":
            if self.role == "checker" and self.caller == "kattis":
                with open(output, "wb") as file:
                    shutil.copyfileobj(sys.stdin.buffer, file)
            return [given[0], output, answer]
        if self.role == "checker" and self.caller == "testlib":
            with open(output, "rb") as source:
                os.dup2(source.fileno(), 0)
        if self.role == "interactor" and self.caller == "testlib":
            open(output, "wb").close()
        return [given[0], answer, self.folder]

    def own_arguments(self, given: list[str]) -> list[str]:
        """The judge's flags are not passed on. They only say which group's arguments apply."""
        if self.settings["forwards_arguments"]:
            return given
        by_group: dict[str, list[str]] = self.settings["arguments_by_group"]
        if "--group" in given[:-1]:
            group = given[given.index("--group") + 1]
            if group in by_group:
                return by_group[group]
            if self.role == "validator" and self.settings["skips_other_groups"]:
                self.leave(self.tell_validity(True))
        return by_group.get("", [])

    def run(self, program: str) -> None:
        given = sys.argv[1:]
        # This is registered first, so it runs after the program's threads and its own handlers.
        atexit.register(self.finish)
        files = [] if self.role == "validator" else self.translate(given)
        sys.argv[1:] = files + self.own_arguments(given)
        os._exit = self.finish_with
        module = types.ModuleType("__main__")
        module.__file__ = sys.argv[0]
        sys.modules["gridjudge_adapter"] = sys.modules["__main__"]
        sys.modules["__main__"] = module
        try:
            code = compile(program, "<program>", "exec", dont_inherit=True)
            exec(code, module.__dict__)  # noqa: S102
            self.code = 0
        except SystemExit as end:
            if end.code is None or isinstance(end.code, int):
                self.code = (end.code or 0) % 256
            else:
                print(end.code, file=sys.stderr)
                self.code = 1
        except BaseException:  # noqa: BLE001
            traceback.print_exc()
