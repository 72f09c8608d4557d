# A stand-in for an agent. It gives each script in $TMPDIR/calls to a shell, and prints what its model
# would see. Each call's exit status goes to $TMPDIR/statuses.
#
#   OUTPUT  what a call prints to, as the real agents have it: pipes, pipe, sockets, file or terminal.
#           Of two pipes or sockets, the second is printed on standard error.
#   READER  slow, or gone after the first bytes
import fcntl
import os
import select
import shlex
import socket
import struct
import subprocess
import termios
import time

tmp = os.environ["TMPDIR"]
output = os.environ.get("OUTPUT", "pipes")
reader = os.environ.get("READER")


def show(fd, data):
    while data:
        data = data[os.write(fd, data):]


def relay(sources):
    while sources:
        for fd in select.select(list(sources), [], [])[0]:
            try:
                data = os.read(fd, 4096 if reader else 1 << 16)
            except OSError:  # which is how a terminal ends
                data = b""
            show(sources[fd], data)
            if reader == "slow":
                time.sleep(0.002)
            if not data or reader == "gone":
                os.close(fd)
                del sources[fd]


def ends():
    if output == "sockets":
        return [end.detach() for end in socket.socketpair()]
    return os.pipe()


def through_descriptors(script):
    near, far = ends()
    near_errors, far_errors = (near, far) if output == "pipe" else ends()
    call = subprocess.Popen(["sh", "-c", script], stdout=far, stderr=far_errors)
    for fd in {far, far_errors}:
        os.close(fd)
    relay({near_errors: 2, near: 1})
    return call.wait()


# As Claude Code does: in its envelope, and it reads the file as soon as the shell has exited.
def through_file(script):
    envelope = f"source /dev/null && eval {shlex.quote(script + ' ')} < /dev/null && pwd -P >| {tmp}/cwd"
    with open(f"{tmp}/output", "ab") as file, open(f"{tmp}/output", "rb") as back:
        back.seek(0, os.SEEK_END)
        status = subprocess.call(["bash", "-c", envelope], stdout=file, stderr=file)
        show(1, back.read())
    return status


def through_terminal(script):
    near, far = os.openpty()
    fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("4H", 33, 111, 0, 0))
    call = subprocess.Popen(["sh", "-c", script], stdin=far, stdout=far, stderr=far, start_new_session=True,
                            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
    os.close(far)
    os.write(near, b"typed\n" if "read " in script else b"")
    relay({near: 1})
    return call.wait()


run = {"file": through_file, "terminal": through_terminal}.get(output, through_descriptors)
with open(f"{tmp}/calls") as calls, open(f"{tmp}/statuses", "w", 1) as statuses:
    for script in calls.read().split("\0")[:-1]:
        print(run(script), file=statuses)
