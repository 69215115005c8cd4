"""What a relocatable ELF file holds, in a form that does not depend on the order of its tables."""

import struct
from pathlib import Path
from typing import Any

SYMTAB, RELA, NOTE, NOBITS = 2, 4, 7, 8
ALLOC, SECTION_SYMBOL, ABSOLUTE = 2, 3, 0xFFF1


def contents(path: Path) -> dict[str, Any]:
    """The header, each loaded section and note with its relocations, and each symbol that another file can see."""
    data = path.read_bytes()
    table, flags, _, _, _, _, count, names = struct.unpack_from("<QI6H", data, 40)
    headers = [struct.unpack_from("<IIQQQQIIQQ", data, table + 64 * index) for index in range(count)]
    bodies = [data[h[4] : h[4] + h[5]] if h[1] != NOBITS else bytes(h[5]) for h in headers]

    def text(section: int, start: int) -> str:
        return bodies[section][start:].partition(b"\0")[0].decode()

    titles = {index: text(names, h[0]) for index, h in enumerate(headers)} | {ABSOLUTE: "*ABS*"}
    kept = {i for i, h in enumerate(headers) if h[5] and (h[2] & ALLOC or h[1] == NOTE or "config" in titles[i])}
    found: dict[str, Any] = {"the header": (data[7:9], data[18:20], flags)}
    found |= {titles[i]: (headers[i][1], headers[i][2], headers[i][8], bodies[i]) for i in kept}

    targets = []
    for header, body in zip(headers, bodies):
        for name, info, other, section, value, size in struct.iter_unpack(
            "<IBBHQQ", body if header[1] == SYMTAB else b""
        ):
            # A relocation may reach a local symbol by its name or through its section.
            is_local = info >> 4 == 0
            targets.append((titles[section], value) if is_local else (text(header[6], name), 0))
            if not is_local:
                found[f"the symbol {targets[-1][0]}"] = (info, other, titles.get(section), value, size)
    for header, body in zip(headers, bodies):
        if header[1] == RELA and header[7] in kept and body:
            found[f"the relocations of {titles[header[7]]}"] = sorted(
                (offset, kind, targets[symbol][0], targets[symbol][1] + addend)
                for offset, kind, symbol, addend in struct.iter_unpack("<QIIq", body)
            )
    return found


def differences(first: Path, second: Path) -> list[str]:
    a, b = contents(first), contents(second)
    return sorted(key for key in a | b if a.get(key) != b.get(key))
