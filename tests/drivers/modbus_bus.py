"""An RS-485 bus on ptys, with boards that libmodbus answers for."""

import mmap
import os
import select
import subprocess
import threading
import time
import tty
from contextlib import ExitStack, closing
from pathlib import Path

from drivers.sim.cable import Cable
from tests.support import needs

_PINS = 64


class Slave:
    def __init__(self, program, folder, unit, stack):
        (state := folder / f"unit{unit}").write_bytes(bytes(2 * _PINS + 1))
        self._state = stack.enter_context(mmap.mmap(stack.enter_context(state.open("r+b")).fileno(), 0))
        self.unit, (self.line, own_end) = unit, os.openpty()
        tty.setraw(own_end)
        for end in (self.line, own_end):
            stack.callback(os.close, end)
        process = stack.enter_context(subprocess.Popen([program, os.ttyname(own_end), state, str(unit)]))
        stack.callback(process.kill)

    def set_high(self, pins):
        self._state[:_PINS] = bytes(pin in pins for pin in range(_PINS))

    @property
    def driven_high(self):
        return {pin for pin in range(_PINS) if self._state[_PINS + pin]}

    def lose_power(self):
        self._state[_PINS : 2 * _PINS] = bytes(_PINS)

    def silence(self, is_silent):
        self._state[2 * _PINS] = is_silent


class Bus:
    """`damage` alters each answer. With a `baud`, the bytes take as long as they would on a wire."""

    def __init__(self, folder, path, units=(1,), baud=None):
        needs("test", "-e", "/usr/include/modbus/modbus.h", package="libmodbus-dev")
        source, self._stack, self._is_closed = Path(__file__).with_name("modbus_slave.c"), ExitStack(), False
        subprocess.run(["cc", source, "-o", folder / "slave", "-lmodbus"], check=True)
        self.slaves = {unit: Slave(folder / "slave", folder, unit, self._stack) for unit in units}
        self._cable, self._baud, self.damage = self._stack.enter_context(closing(Cable(path))), baud, bytes
        self.plug_in, self.set_high = self._cable.plug_in, self.slaves[1].set_high
        (carrying := threading.Thread(target=self._carry)).start()
        self._stack.callback(carrying.join)

    @property
    def driven_high(self):
        return self.slaves[1].driven_high

    def unplug(self):
        self._cable.unplug()
        for slave in self.slaves.values():
            slave.lose_power()

    def close(self):
        self._is_closed = True
        self._stack.close()

    def _carry(self):
        while not self._is_closed:
            # A slave of libmodbus that hears a request for another unit waits for that unit's answer too.
            if (request := self._cable.receive(0.001)) and (slave := self.slaves.get(request[0])):
                os.write(slave.line, request)
                if select.select([slave.line], [], [], 0.1)[0]:
                    answer = os.read(slave.line, 256)
                    time.sleep(10 * len(request + answer) / self._baud if self._baud else 0)
                    self._cable.send(self.damage(answer))
