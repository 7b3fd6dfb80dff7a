/* A Modbus RTU board on libmodbus, which we did not write. Run as: modbus_slave PORT STATE UNIT
 *
 * STATE is a file that the test maps too. It has 64 inputs, 64 coils and a flag that silences it.
 * The inputs are also the bits of the registers from 0xC0, as on an N4DIH32.
 */
#include <fcntl.h>
#include <modbus/modbus.h>
#include <stdlib.h>
#include <sys/mman.h>

struct unit { uint8_t inputs[64], coils[64], is_silent; };

int main(int count, char **arguments) {
    modbus_t *line = modbus_new_rtu(arguments[1], 9600, 'N', 8, 1);
    struct unit *state = mmap(0, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, open(arguments[2], O_RDWR), 0);
    modbus_mapping_t *map = modbus_mapping_new_start_address(0, 64, 0, 64, 0xC0, 4, 0xC0, 4);
    uint8_t request[MODBUS_RTU_MAX_ADU_LENGTH];

    map->tab_bits = state->coils;
    map->tab_input_bits = state->inputs;
    modbus_set_slave(line, atoi(arguments[3]));
    modbus_set_response_timeout(line, 0, 1000);
    if (modbus_connect(line)) return 1;
    for (;;) {
        int length = modbus_receive(line, request);
        if (length <= 0 || state->is_silent) continue;
        for (int word = 0; word < 4; word++) {
            map->tab_registers[word] = 0;
            for (int bit = 0; bit < 16; bit++) map->tab_registers[word] |= state->inputs[16 * word + bit] << bit;
            map->tab_input_registers[word] = map->tab_registers[word];
        }
        modbus_reply(line, request, length, map);
    }
}
