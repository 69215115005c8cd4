"""Random integer functions in C, whose results are defined for all arguments under -fwrapv."""

import random
from dataclasses import dataclass

TYPES = [f"{sign}int{width}_t" for sign in ("", "u") for width in (8, 16, 32, 32, 64, 64)] + ["_Bool"]
EDGES = [0, 1, 2, 7, 31, 32, 63, 255, 2047, 2048, 4095, 65535, 2**31 - 1, 2**31, 2**32 - 1, 2**63 - 1, 2**63]
CALLS_OF_EACH = 8


@dataclass
class Function:
    name: str
    result: str
    parameters: list[str]

    def prototype(self) -> str:
        return f"{self.result} {self.name}({', '.join(f'{kind} v{at}' for at, kind in enumerate(self.parameters))})"


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.functions: list[Function] = []
        self.variables = 0
        self.calls_left = 0

    def constant(self) -> str:
        pick = self.random
        value = pick.choice([pick.choice(EDGES), -pick.choice(EDGES), pick.getrandbits(pick.randint(1, 64))])
        return f"({pick.choice(TYPES[:-1])}){value % 2**64:#x}ul"

    def place(self) -> str:
        def variable() -> str:
            return f"v{self.random.randrange(self.variables)}"

        return self.random.choice([variable()] * 6 + [f"local[{variable()} & 7]", f"shared[{variable()} & 7]"])

    def expression(self, depth: int) -> str:
        pick = self.random
        if depth == 0 or pick.random() < 0.1:
            return self.constant() if pick.random() < 0.25 else self.place()
        a, b, c = (self.expression(depth - 1) for _ in range(3))
        kind, width = pick.choice(TYPES[:-1]), pick.choice([8, 16, 32, 64])
        wide = pick.choice([32, 64])
        whole, suffix = f"{pick.choice(['', 'u'])}int{wide}_t", "l" if wide == 64 else ""
        return pick.choice([
            *[f"({a} {op} {b})" for op in "++--**&|^"],
            f"({a} {pick.choice(['<', '<=', '>', '>=', '==', '!=', '&&', '||'])} {b})",
            f"({pick.choice('-~!')}{a})",
            f"(({kind}){a})",
            f"({a} ? {b} : {c})",
            f"(({whole}){a} {pick.choice(['<<', '>>'])} ({b} & {wide - 1}))",
            f"(({whole}){a} {pick.choice(['<<', '>>'])} {pick.randrange(wide)})",
            f"({a} + (({whole}){b} << {pick.randint(1, 3)}))",
            f"DIVIDE({kind}, {a}, {pick.choice('/%')}, {pick.choice([b, self.constant()])})",
            f"__builtin_elementwise_{pick.choice(['min', 'max', 'add_sat', 'sub_sat'])}(({kind}){a}, ({kind}){b})",
            f"__builtin_rotate{pick.choice(['left', 'right'])}{width}({a}, {pick.choice([b, pick.randrange(70)])})",
            f"__builtin_{pick.choice([f'bitreverse{width}', f'bswap{max(width, 16)}', f'popcount{suffix}'])}({a})",
            f"__builtin_{pick.choice(['clzg', 'ctzg'])}((uint{width}_t){a}, {width})",
            f"__builtin_{pick.choice(['add', 'sub', 'mul'])}_overflow(({kind}){a}, ({kind}){b}, &({kind}){{0}})",
            f"(({whole})(({pick.choice(['', 'unsigned '])}__int128){a} * {b} >> {pick.choice([32, 64, 70])}))",
        ])  # fmt: skip

    def block(self, depth: int, most: int = 3) -> str:
        return "{\n" + "".join(self.statement(depth) + "\n" for _ in range(self.random.randint(1, most))) + "}"

    def statement(self, depth: int) -> str:
        pick, value = self.random, self.expression(self.random.randint(1, 3))
        form = pick.choice(["set"] * 4 + ["call"] + (["if", "if", "for", "switch", "return"] if depth else []))
        if form == "if":
            return f"if ({value}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if form == "for":
            leave = f"if ({self.expression(1)}) {pick.choice(['break', 'continue'])};"
            return f"for (int left = {value} & 3; left >= 0; left--) {{ {self.block(depth - 1)} {leave} v0 += left; }}"
        if form == "switch":
            ends = ["break;", "break;", ""]
            cases = [f"case {n}: {self.block(0, 1)} {pick.choice(ends)}" for n in pick.sample(range(16), 8)]
            return f"switch ({value} & 15) {{ {' '.join(cases[: pick.randint(2, 8)])} default: {self.block(0)} }}"
        if form == "return":
            return f"if (({value} & 7) == 3) return {self.expression(2)};"
        if form == "call" and self.functions and self.calls_left:
            self.calls_left -= 1
            callee = pick.choice(self.functions[:3])
            arguments = ", ".join(self.expression(1) for _ in callee.parameters)
            return f"v{pick.randrange(self.variables)} = {callee.name}({arguments});"
        return f"{self.place()} {pick.choice(['=', '+=', '^='])} {value};"

    def function(self) -> str:
        pick = self.random
        function = Function(f"f{len(self.functions)}", pick.choice(TYPES), pick.choices(TYPES, k=pick.randint(1, 12)))
        lines = [f"__attribute__((noinline)) {function.prototype()} {{", f"{pick.choice(TYPES)} local[8] = {{1, 2}};"]
        self.variables, self.calls_left = len(function.parameters), 2
        for _ in range(pick.choice([1, 3, 6, 28])):
            lines.append(f"{pick.choice(TYPES)} v{self.variables} = {self.expression(2)};")
            self.variables += 1
        lines += [self.block(2, 5), "uint64_t hash = local[v0 & 7];"]
        lines += [f"hash = hash * 31 + v{at};" for at in range(self.variables)]
        self.functions.append(function)
        return "\n".join([*lines, "return hash ^ hash >> 32 ^ hash >> 13;", "}\n"])


def generate(seed: int, count: int) -> tuple[str, str]:
    """A file of `count` functions, and a file whose `main` prints what they give."""
    writer = Writer(seed)
    functions = (
        '#include "runtime.h"\n'
        "#define DIVIDE(type, a, op, b) ((type)b == 0 || (type)b == (type)-1 ? (type)a : (type)a op (type)b)\n"
        f"{writer.random.choice(TYPES[:-1])} shared[8] = {{3, 5}};\n"
    )
    functions += "".join(writer.function() for _ in range(count))
    calls = [
        f'print("{it.name} %lx\\n", (long){it.name}({", ".join(writer.constant() for _ in it.parameters)}));'
        for it in writer.functions
        for _ in range(CALLS_OF_EACH)
    ]
    prototypes = [it.prototype() + ";" for it in writer.functions]
    return functions, "\n".join(['#include "runtime.h"', *prototypes, "int main(void) {", *calls, "return 0;", "}\n"])
