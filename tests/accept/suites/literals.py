"""With a constant in any place of any operation, llvm-mc assembles the text that we print to the code that we write."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from .tools import CPUS, TRIPLE, Failure, check_all, llvm, run, scratch


def pairs(element: str, *values: tuple[str, str]) -> list[str]:
    return [f"<{element} {low}, {element} {high}>" for low, high in values]


FLOATS = {
    "half": ["-6.625", "6.5", "0xHB118", "-0.0"],
    "bfloat": ["-6.625", "1.0"],
    "float": ["-6.5", "3.25", "-0.0"],
    "double": ["-6.5", "3.25", "0.1", "-0.0", "0xBFC45F306DC9C882"],
    **{
        f"<2 x {element}>": pairs(element, ("-6.5", "3.25"), ("-6.5", "-6.5"), ("1.0", "1.0"), ("1.0", "0.0"))
        for element in ("half", "float")
    },
}
INTEGERS = {
    "i8": ["-77"],
    "i16": ["-12345", "300", "15360"],
    "i32": ["-2023406815", "305419896", "-17", "1065353216"],
    "i64": ["-2023406815", "2271560481", "81985529216486895", "4607182418800017408"],
    "<2 x i16>": pairs("i16", ("-300", "77"), ("-300", "-300"), ("0", "5"), ("-3", "-3")),
}


def operations(binary: list[str], intrinsics: list[str], ternary: list[str]) -> list[str]:
    return [
        "select i1 %choice, T %a, T %b",
        *(f"{name} T %a, %b" for name in binary),
        *(f"call T @llvm.{name}(T %a, T %b)" for name in intrinsics),
        *(f"call T @llvm.{name}(T %a, T %b, T %c)" for name in ternary),
    ]


FLOAT_OPERATIONS = operations(
    ["fadd", "fsub", "fmul", "fdiv", "fdiv afn", "fcmp olt", "fcmp une", "fcmp uge", "fcmp ord"],
    ["minnum", "maxnum", "minimum", "maximum", "copysign"],
    ["fma", "fmuladd"],
)
INTEGER_OPERATIONS = operations(
    ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "icmp slt", "icmp ne"],
    ["smin", "umax", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat"],
    ["fshl", "fshr"],
) + ["call T @llvm.fshl(T %a, T %a, T %b)"]


def register(suites: Any) -> None:
    parser = suites.add_parser("literals", help=__doc__)
    parser.add_argument("--cpu", default=f"{CPUS},gfx1010,gfx1151", help="processors, comma-separated")
    parser.set_defaults(suite=suite)


def definitions() -> Iterator[str]:
    """What follows each kernel's name. The other operands are the same in every lane, or are loaded by each."""
    for constants, known in ((FLOATS, FLOAT_OPERATIONS), (INTEGERS, INTEGER_OPERATIONS)):
        for (ty, values), operation in product(constants.items(), known):
            result = re.sub(r"[a-z]\w+", "i1", ty) if "cmp" in operation else ty
            parameters = "".join(f", {ty} %{name}" for name in "abc")
            loads = "".join(f"%{name} = load volatile {ty}, ptr addrspace(1) %at\n" for name in "abc")
            for place, value in product(sorted(set(re.findall(r"%[abc]\b", operation))), values):
                computed = re.sub(rf"{place}\b", value, operation).replace("T ", f"{ty} ")
                for uniform, varying in ((parameters, ""), ("", loads)):
                    yield (
                        f"(ptr addrspace(1) %out, i1 %choice{uniform}) {{\n"
                        "%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                        f"%at = getelementptr {ty}, ptr addrspace(1) %out, i32 %id\n"
                        f"{varying}%result = {computed}\nstore {result} %result, ptr addrspace(1) %at\nret void\n}}\n"
                    )


def code(of: Path) -> bytes:
    run(llvm("llvm-objcopy"), "-O", "binary", "-j", ".text", of, of.with_suffix(".bin"))
    return of.with_suffix(".bin").read_bytes()


def suite(options: Any) -> bool:
    source = scratch() / "literals.ll"
    kernels = [f"define amdgpu_kernel void @k{number}{rest}" for number, rest in enumerate(definitions())]
    source.write_text("".join(kernels))

    def check(cpu: str) -> None:
        text, ours, theirs = (scratch(cpu) / name for name in ("ours.s", "ours.o", "theirs.o"))
        command = [options.bin, "compile", f"-mtriple={TRIPLE}", f"-mcpu={cpu}", source]
        run(*command, "-o", text)
        run(*command, "-filetype=obj", "-o", ours)
        run(llvm("llvm-mc"), f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", text, "-o", theirs)
        if code(ours) != code(theirs):
            raise Failure(f"{ours} and {theirs} have different code")

    return check_all(f"processors on which {len(kernels)} kernels agree", options.cpu.split(","), check)
