//! The checks that no bytes, and no text, are two instructions at once.

use opsmith_tablegen::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Target;
use super::encoding::{Encoding, Encodings};

/// An encoding, with the bits that all its instances have and what they are.
struct Fixed<'e, 't> {
    row: &'e Encoding<'t>,
    mask: u128,
    bits: u128,
}

/// Fails if, on some processor, two instructions agree in all the bits that both fix.
pub(super) fn check(target: &Target<'_>, encodings: &Encodings<'_, '_>) -> Result<(), Error> {
    let formats = &encodings.formats;
    let mut by_format: Vec<Vec<Fixed>> = formats.iter().map(|_| Vec::new()).collect();
    for row in &encodings.rows {
        let layout = &encodings.layouts[row.layout];
        let opcode = &formats[layout.format].opcode;
        let (mask, bits) = (layout.mask | opcode.place(!0), layout.bits | opcode.place(row.number.into()));
        by_format[layout.format].push(Fixed { row, mask, bits });
    }

    let stands_apart = target.forms.iter().map(|(_, form)| form.get("standsApart"));
    let stands_apart: Vec<bool> = stands_apart.collect::<Result<_, _>>()?;
    let (mut errors, mut reported) = (Vec::new(), FxHashSet::default());
    let told: Vec<u128> = formats.iter().map(|format| format.fixed_mask | format.opcode.place(!0)).collect();
    for (first, one) in formats.iter().enumerate() {
        // Many of the other formats fix the same bits, and can share an index.
        let mut indices: FxHashMap<u128, FxHashMap<u128, Vec<&Fixed>>> = FxHashMap::default();
        for (second, other) in formats.iter().enumerate().skip(first) {
            // The two halves of a word are meant to be read from the same bytes. So is a prefix, and the longer
            // instruction that begins with it: the decoder takes that one if it can.
            if one.when.generations & other.when.generations == 0
                || (one.fixed_bits ^ other.fixed_bits) & one.fixed_mask & other.fixed_mask != 0
                || (one.opcode.place(!0) & other.all_bits() == 0) != (other.opcode.place(!0) & one.all_bits() == 0)
                || one.partner_mask & other.opcode.place(!0) != 0
            {
                continue;
            }
            let common = told[first] & told[second];
            let index = indices.entry(common).or_insert_with(|| {
                let mut index: FxHashMap<u128, Vec<&Fixed>> = FxHashMap::default();
                by_format[first].iter().for_each(|fixed| index.entry(fixed.bits & common).or_default().push(fixed));
                index
            });
            for b in &by_format[second] {
                for a in index.get(&(b.bits & common)).into_iter().flatten() {
                    let (early, late) = if a.row.opcode < b.row.opcode { (a.row, b.row) } else { (b.row, a.row) };
                    if early.opcode != late.opcode
                        && early.when.generations & late.when.generations != 0
                        && (a.bits ^ b.bits) & a.mask & b.mask == 0
                        && (early.form == late.form || !(stands_apart[early.form] || stands_apart[late.form]))
                        && let Some(place) = where_both_hold(target, early, late)
                        && reported.insert((early.opcode, late.opcode))
                    {
                        let (used, again) = (&target.instructions[early.opcode], &target.instructions[late.opcode]);
                        let error = again
                            .record
                            .error(format!("{} and {} have the same encoding on {place}", used.name, again.name));
                        let note =
                            format!("it is opcode {:#x} of {}", late.number, formats[encodings.format_of(late)].name);
                        errors.push(error.with_label(used.record, "first used here").with_note(note));
                    }
                }
            }
        }
    }
    Error::join_all(errors)
}

/// Fails if, on some processor, two instructions are written alike, so that the assembler would never give the second.
pub(super) fn check_text(target: &Target<'_>, encodings: &Encodings<'_, '_>) -> Result<(), Error> {
    let text = |row: &Encoding| {
        let layout = &encodings.layouts[row.layout];
        let modifiers: Vec<_> = layout.modifiers.iter().map(|it| (it.modifier, it.forced)).collect();
        (&layout.syntax, layout.slots.iter().map(|slot| &slot.info).collect::<Vec<_>>(), modifiers)
    };
    let mut by_mnemonic: FxHashMap<(&str, usize), Vec<&Encoding>> = FxHashMap::default();
    for late in &encodings.rows {
        let namesakes = by_mnemonic.entry((late.mnemonic, late.form)).or_default();
        for early in namesakes.iter().filter(|early| early.opcode != late.opcode && text(early) == text(late)) {
            if let Some(place) = where_both_hold(target, early, late) {
                let (used, again) = (&target.instructions[early.opcode], &target.instructions[late.opcode]);
                let message = format!("{} and {} are written the same on {place}", used.name, again.name);
                return Err(again
                    .record
                    .error(message)
                    .with_label(used.record, format!("this is `{}` too", late.mnemonic)));
            }
        }
        namesakes.push(late);
    }
    Ok(())
}

/// The name of a processor that has both encodings.
fn where_both_hold<'a>(target: &Target<'a>, one: &Encoding<'_>, other: &Encoding<'_>) -> Option<&'a str> {
    let mut processors = target.subtargets.processors.iter();
    processors.find(|processor| processor.meets(one.when) && processor.meets(other.when))?.record.get("name").ok()
}
