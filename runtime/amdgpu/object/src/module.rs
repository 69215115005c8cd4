//! A compiled module, as plain data: what the writers take.

use opsmith_mc::Listing;

use crate::{Arguments, Encoded, Inputs, Mode};

/// Everything that goes into one code object.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The functions, in the order in which they are written.
    pub functions: Vec<Function>,
    /// The data. The id of a symbol operand is an index into this list.
    pub globals: Vec<Global>,
    /// The OpenCL C version that the source was written in, for the metadata.
    pub opencl_version: Option<[u32; 2]>,
}

/// One function's final code, and what a loader must know to start it.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The symbol's name.
    pub name: String,
    /// Who may refer to the symbol.
    pub linkage: Linkage,
    /// How the function is entered.
    pub kind: FunctionKind,
    /// The instructions, with their waits and wait states already in place.
    pub listing: Listing,
    /// What [`Function::encode`] has put in their place.
    pub encoded: Option<Encoded>,
    /// The floating-point mode that the function starts in.
    pub mode: Mode,
    /// The registers that the hardware fills in, from [`InputLayout::enabled`](crate::InputLayout::enabled).
    pub inputs: Inputs,
    /// The registers and memory that the code uses.
    pub resources: Resources,
    /// A kernel's arguments.
    pub arguments: Arguments,
    /// What the source says about a kernel's launches.
    pub launch: Launch,
}

/// How a function is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FunctionKind {
    /// By a dispatch, with its arguments in the kernarg segment.
    #[default]
    Kernel,
    /// By a call, returning through `s[30:31]`.
    Callable,
    /// By the graphics pipeline, with its arguments in registers.
    Shader(crate::ShaderStage),
}

/// Who may refer to a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// Only this module.
    Local,
    /// Other modules and the loader too.
    #[default]
    Global,
    /// As `Global`, but a linker may keep another module's definition instead.
    Weak,
}

/// The registers and memory that a function uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// One more than the highest numbered SGPR. VCC and the other special registers do not count.
    pub sgprs: u32,
    /// One more than the highest VGPR.
    pub vgprs: u32,
    /// One more than the highest AGPR.
    pub agprs: u32,
    /// Whether the code touches VCC.
    pub uses_vcc: bool,
    /// Whether the code touches FLAT_SCRATCH.
    pub uses_flat_scratch: bool,
    /// Private memory for each lane, in bytes.
    pub scratch_bytes: u32,
    /// Static LDS for each workgroup, in bytes.
    pub lds_bytes: u32,
    /// How many SGPRs were spilled.
    pub sgpr_spills: u32,
    /// How many VGPRs were spilled.
    pub vgpr_spills: u32,
    /// How many SGPRs hold a shader's `inreg` arguments.
    pub argument_sgprs: u32,
    /// How many VGPRs hold its other arguments.
    pub argument_vgprs: u32,
}

/// What the source says about a kernel's launches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The most work-items in a workgroup (`amdgpu-flat-work-group-size`).
    pub max_workgroup_size: u32,
    /// The only workgroup size allowed (`reqd_work_group_size`).
    pub required_size: Option<[u32; 3]>,
    /// The likely workgroup size (`work_group_size_hint`).
    pub size_hint: Option<[u32; 3]>,
    /// Whether the grid is a whole number of workgroups (`uniform-work-group-size`).
    pub uniform_size: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self { max_workgroup_size: 1024, required_size: None, size_hint: None, uniform_size: false }
    }
}

/// A variable or a constant table in global memory.
///
/// A defined global cannot be preempted, so code reaches it by a pc-relative address. One that is
/// [`Contents::External`] must be reached through the GOT.
#[derive(Clone, Debug, Default)]
pub struct Global {
    /// The symbol's name.
    pub name: String,
    /// Who may refer to the symbol.
    pub linkage: Linkage,
    /// The alignment in bytes, a power of two.
    pub align: u32,
    /// Whether the program never writes it.
    pub constant: bool,
    /// The section that it must be in.
    pub section: Option<String>,
    /// The initial value.
    pub contents: Contents,
}

/// The initial value of a [`Global`].
#[derive(Clone, Debug, Default)]
pub enum Contents {
    /// Nothing is written for it: it keeps the place of a global that is in LDS or unused.
    #[default]
    Omitted,
    /// Another module defines it.
    External,
    /// This many zero bytes.
    Zeros(u64),
    /// These bytes, with 64-bit addresses laid over them.
    Bytes(Vec<u8>, Vec<Address>),
}

/// The address of one global in the contents of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// Where its eight bytes begin.
    pub offset: u64,
    /// The index of the global that it points into.
    pub global: u32,
    /// The distance from that global's start.
    pub addend: i64,
}
