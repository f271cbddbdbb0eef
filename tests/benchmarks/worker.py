"""One process for each library, so that a crash or a hang costs one cell of the table."""

import ctypes
import gc
import logging
import multiprocessing
import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from .calls import LIBRARIES, SelfTimed

PATIENCE_SECONDS = 300
LINUX = sys.platform == "linux"


class Failure(Exception):
    """A library raised an error, died or took too long."""


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def reset_peak():
    """Hand freed memory back to Linux, or the next call would reuse it unseen."""
    gc.collect(1)
    with suppress(AttributeError):  # only glibc has it
        ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return peak_megabytes()


def measure(call, least_seconds):
    """A call that is over sooner than `least_seconds` is repeated, and its mean time is given."""
    before = reset_peak() if LINUX else None
    began, result, calls = time.perf_counter(), call(), 1
    while (seconds := time.perf_counter() - began) < least_seconds:
        result, calls = call(), calls + 1
    if isinstance(result, SelfTimed):
        return result.seconds, None, result.result
    return seconds / calls, peak_megabytes() - before if LINUX else None, result


def serve(connection, library, environment):
    os.environ.update(environment)
    logging.getLogger("lib").setLevel("ERROR")  # progress bars would break up the report
    call = None
    for job, send_result, least_seconds in iter(connection.recv, None):
        try:
            if job:
                work, X, settings = job
                call = LIBRARIES[library](work, X, **settings)
                connection.send(None)
            else:
                seconds, megabytes, result = measure(call, least_seconds)
                connection.send((seconds, megabytes, result if send_result else None))
                del result
        except Exception as error:
            connection.send(Failure(f"{type(error).__name__}: {error}".splitlines()[0]))


class Worker:
    def __init__(self, library, **environment):
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end, library, environment))
        self.process.start()
        far_end.close()

    def prepare(self, work, X, settings):
        self.ask(((work, X, settings), False, 0))

    def run(self, send_result=False, least_seconds=0):
        """Return the seconds, the megabytes and, if wanted, the result of the prepared call."""
        return self.ask((None, send_result, least_seconds))

    def ask(self, request):
        try:
            process = psutil.Process(self.process.pid)
            process.resume()
            self.connection.send(request)
            if not self.connection.poll(PATIENCE_SECONDS):
                raise Failure(f"no answer in {PATIENCE_SECONDS} s")
            answer = self.connection.recv()
            process.suspend()  # idle thread pools spin, which would slow the next library
        except (EOFError, OSError, psutil.Error) as error:
            raise Failure("the process died") from error
        if isinstance(answer, Failure):
            raise answer
        return answer

    def close(self):
        with suppress(psutil.Error, OSError):
            process = psutil.Process(self.process.pid)
            process.resume()
            self.connection.send(None)
            self.process.join(5)
            for child in process.children(recursive=True):
                child.kill()
        self.process.kill()
        self.process.join()
