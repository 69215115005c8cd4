// Registers, and their roles in the LP64 calling convention.

let unitBits = 64 in {
  def GPR : RegisterFile<"a register", 0, 32> {
    let allocatable = true;
    let extendsNarrow = true;
  }
  def SPECIAL : RegisterFile<"the program counter", 32, 1>;
}

// Register numbers, in the order in which the allocator hands them out. It keeps clear of the last eight.
defvar Order = !range(10, 18) # [5, 6, 7, 28] # [8, 9] # !range(18, 28) # [29, 30, 31, 1, 2, 3, 4, 0];
defvar Names = ["zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
                "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"];

foreach unit = !range(32) in {
  defvar number = Order[unit];
  def !toupper(Names[number]) : Register<[Names[number], "x" # number] # !if(!eq(number, 8), ["fp"], []), GPR, unit> {
    let value = !if(!eq(number, 0), 0, ?);
  }
  def : RegisterCodes<GPR, unit, 1, number>;
}

def PC : Register<["pc"], SPECIAL, 0>;

def : CallingConvention {
  let file = GPR;
  let arguments = [A0, A1, A2, A3, A4, A5, A6, A7];
  let results = [A0, A1];
  let callerSaved = arguments # [T0, T1, T2, T3];
  let calleeSaved = [S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11];
  let scratch = [T4, T5, T6];
  let stackPointer = SP;
  let link = RA;
  let zero = ZERO;
  let stackAlignment = 16;
  let functionAlignment = 4;
}
