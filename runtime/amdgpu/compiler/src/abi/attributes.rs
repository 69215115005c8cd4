//! What a function's calling convention, attributes and metadata ask for.

use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_object::{Denormals, Environment, FunctionKind, Launch, Mode, ShaderStage};
use opsmith_ir::{Datum, Error, Header, Module, Result, TrapClass};

use super::Interface;

/// How a function is entered, or `None` for a calling convention that we do not have.
pub fn kind_of(header: &Header, env: &Environment) -> Option<FunctionKind> {
    match &*header.convention {
        "amdgpu_kernel" | "spir_kernel" => Some(FunctionKind::Kernel),
        "" if env.plain_functions_are_kernels() => Some(FunctionKind::Kernel),
        "" | "ccc" | "fastcc" | "coldcc" | "spir_func" => Some(FunctionKind::Callable),
        other => {
            let stage = other.strip_prefix("amdgpu_")?;
            ShaderStage::ALL.iter().find(|known| known.name == stage).map(|&stage| FunctionKind::Shader(stage))
        }
    }
}

impl<'a> Interface<'a> {
    /// Reads the header of the function that is defined at `source`.
    pub fn new(env: &'a Environment, module: &'a Module, header: &Header, source: u32) -> Result<Self> {
        let unknown = || Error::new(source, format!("the calling convention `{}` is not supported", header.convention));
        let kind = kind_of(header, env).ok_or_else(unknown)?;
        if header.variadic {
            return Err(Error::new(source, "a function with variable arguments is not supported"));
        }
        let reader = Reader { header, source };
        let launch = reader.launch()?;
        let least_waves = reader.range("amdgpu-waves-per-eu")?.map(|(least, _)| least);
        Ok(Interface {
            env,
            module,
            globals: Vec::new(),
            kind,
            mode: reader.mode(kind, env)?,
            launch,
            budget: env.budget(launch.max_workgroup_size, least_waves),
            arguments: env.arguments(),
            argument_registers: Vec::new(),
            result_registers: Vec::new(),
            first_argument_sgpr: 0,
            frame: Default::default(),
            lds_bytes: 0,
            dynamic_lds: false,
            constant_high: reader.word("amdgpu-32bit-address-high-bits")?.unwrap_or(0),
            table_high: reader.word("amdgpu-git-ptr-high")?.filter(|&high| high != u32::MAX),
            flat_reaches_scratch: kind == FunctionKind::Callable,
            flat_reaches_lds: kind == FunctionKind::Callable,
        })
    }
}

struct Reader<'a> {
    header: &'a Header,
    source: u32,
}

impl Reader<'_> {
    fn mode(&self, kind: FunctionKind, env: &Environment) -> Result<Mode> {
        let denormals = self.denormals("denormal-fp-math")?.unwrap_or(Denormals::KEEP);
        Ok(Mode {
            ieee: self.flag("amdgpu-ieee")?.unwrap_or(!matches!(kind, FunctionKind::Shader(_))),
            dx10_clamp: self.flag("amdgpu-dx10-clamp")?.unwrap_or(true),
            f32_denormals: self.denormals("denormal-fp-math-f32")?.unwrap_or(denormals),
            f16_f64_denormals: denormals,
            exceptions: env.subtarget().has(feature::FP_EXCEPTIONS) && !self.header.promises(TrapClass::Float),
        })
    }

    fn launch(&self) -> Result<Launch> {
        let most = Launch::default().max_workgroup_size;
        let required_size = self.size("reqd_work_group_size");
        let required = required_size.map(|size| size.into_iter().fold(1, u32::saturating_mul));
        let size = required.or(self.range("amdgpu-flat-work-group-size")?.and_then(|(_, most)| most)).unwrap_or(most);
        if !(1..=most).contains(&size) {
            return Err(Error::new(self.source, format!("a workgroup has from 1 to {most} work-items, not {size}")));
        }
        Ok(Launch {
            max_workgroup_size: size,
            required_size,
            size_hint: self.size("work_group_size_hint"),
            uniform_size: matches!(self.header.attributes.get("uniform-work-group-size"), Some("true" | "")),
        })
    }

    fn size(&self, name: &str) -> Option<[u32; 3]> {
        let &[Datum::Int(x), Datum::Int(y), Datum::Int(z)] = self.header.metadata(name)? else { return None };
        Some([x, y, z].map(|extent| u32::try_from(extent).unwrap_or(u32::MAX)))
    }

    fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.attribute(name, "true or false", |text| text.parse().ok())
    }

    fn word(&self, name: &str) -> Result<Option<u32>> {
        self.attribute(name, "a number of 32 bits", |text| match text.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        })
    }

    /// `least` or `least,most`.
    fn range(&self, name: &str) -> Result<Option<(u32, Option<u32>)>> {
        self.attribute(name, "a number or two", |text| match text.split_once(',') {
            Some((least, most)) => Some((least.trim().parse().ok()?, Some(most.trim().parse().ok()?))),
            None => Some((text.trim().parse().ok()?, None)),
        })
    }

    /// `outputs` or `outputs,inputs`. The hardware's flush keeps the sign.
    fn denormals(&self, name: &str) -> Result<Option<Denormals>> {
        let keeps = |text: &str| match text {
            "" | "ieee" | "dynamic" | "positive-zero" => Some(true),
            "preserve-sign" => Some(false),
            _ => None,
        };
        self.attribute(name, "ieee, preserve-sign, positive-zero or dynamic", |text| {
            let (outputs, inputs) = text.split_once(',').unwrap_or((text, text));
            Some(Denormals { inputs: keeps(inputs)?, outputs: keeps(outputs)? })
        })
    }

    fn attribute<T>(&self, name: &str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let bad = |text| Error::new(self.source, format!("the attribute \"{name}\" must be {wanted}, not \"{text}\""));
        self.header.attributes.get(name).map(|text| parse(text).ok_or_else(|| bad(text))).transpose()
    }
}
