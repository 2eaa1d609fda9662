"""Long work, signals, forks and the command."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import harm
import pytest
from conftest import COMMAND, DYING, command

# More trials than could be played in years, so these tests end only if the work is stopped.
ENDLESS = 10**15
PATIENCE_SECONDS = 120


class Enough(Exception):
    pass


def test_other_threads_run_during_long_work_and_a_watcher_stops_it():
    has_started = threading.Event()
    has_run = threading.Event()
    threading.Thread(target=lambda: has_started.wait() and has_run.set()).start()

    def watch(progress):
        has_started.set()
        if has_run.is_set() and progress.trials > 0:
            raise Enough

    with pytest.raises(Enough):
        harm.sim(DYING, trials=ENDLESS, watch=watch)


def test_ctrl_c_stops_long_work_and_its_threads():
    # With no watcher, the timer's thread can run only if the call has let go of the GIL.
    program = f"""
import harm, os, signal, threading, time
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    harm.sim({DYING!r}, trials={ENDLESS})
except KeyboardInterrupt:
    while len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)
    print(harm.dice("1d3")["1d3"].mean)
"""
    if sys.platform != "linux":
        pytest.skip("it counts threads as Linux lists them")
    assert subprocess.check_output([sys.executable, "-c", program], timeout=PATIENCE_SECONDS).strip() == b"2.0"


def mean_of(dice):
    return harm.sim(f"use fortuna\nmeasure it = {dice}", trials=10_000)["it"].mean


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_solve():
    here = mean_of("1d6")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(mean_of, ["1d6"]).get(PATIENCE_SECONDS) == here


def test_the_command_has_its_exit_statuses(tmp_path):
    (tmp_path / "é.harm").write_text("use fortuna\nexpect dead")
    assert command("--version").stdout == f"harm {harm.__version__}\n"
    assert command("test", tmp_path / "é.harm").returncode == 1
    assert command("tset").returncode == 2
    assert b"Usage: harm <COMMAND>" in subprocess.check_output([sys.executable, "-m", "harm", "--help"])


def test_ctrl_c_ends_the_command():
    def with_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    words = [COMMAND, "play", "fortuna"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, preexec_fn=with_ctrl_c) as play:  # noqa: PLW1509
        play.stdin.write(b"harm 1\n")
        play.stdin.flush()
        play.stdout.readline()
        play.send_signal(signal.SIGINT)
        assert play.wait(PATIENCE_SECONDS) == -signal.SIGINT
