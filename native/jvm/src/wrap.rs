//! Puts Clarion's wrappers around static methods of a stock class, in memory.
//!
//! Each non-private static method of the wrapper class takes the place of the stock method with its signature. The
//! stock body moves to `name$stock`, which is where the wrapper class's own calls to that method then go. A stock
//! native has no body to keep, and is simply replaced.

use crate::classfile::{Attribute, ClassFile, Method, NATIVE, PRIVATE, Result, STATIC, SYNTHETIC, Signature};

/// The stock class, with its wrapped methods forwarding to the wrapper class.
pub fn forward_to_wrappers(stock: &[u8], wrappers: &[u8]) -> Result<Vec<u8>> {
    let (mut stock, wrappers) = (ClassFile::parse(stock)?, ClassFile::parse(wrappers)?);
    let code_name = stock.add_text("Code");
    let called = wrappers.references_to(&stock.name());
    called.iter().try_for_each(|(_, signature)| require(&stock, signature).map(drop))?;
    for signature in wrapped_by(&wrappers) {
        let index = require(&stock, &signature)?;
        let original = stock.methods.remove(index);
        if original.access & STATIC == 0 {
            return Err(format!("{} is not static", describe(&stock, &signature)));
        }
        let code = forwarding_code(&signature.descriptor, stock.add_reference(&wrappers.name(), &signature));
        let mut forwarder = Method { access: original.access & !NATIVE, ..original.clone() };
        forwarder.attributes.retain(|attribute| stock.text(attribute.name) == "Exceptions");
        forwarder.attributes.push(Attribute { name: code_name, body: code.into() });
        stock.methods.push(forwarder);
        if original.access & NATIVE == 0 {
            let name = stock.add_text(&renamed(&signature).name);
            stock.methods.push(Method { access: STATIC | SYNTHETIC, name, ..original });
        }
    }
    stock.to_bytes()
}

/// The wrapper class, with its calls to wrapped methods going to their stock bodies.
pub fn call_stock_bodies(stock: &[u8], wrappers: &[u8]) -> Result<Vec<u8>> {
    let (stock_name, mut wrappers) = (&ClassFile::parse(stock)?.name(), ClassFile::parse(wrappers)?);
    let wrapped = wrapped_by(&wrappers);
    for (index, signature) in wrappers.references_to(stock_name) {
        if wrapped.contains(&signature) {
            wrappers.redirect(index, stock_name, &renamed(&signature));
        }
    }
    wrappers.to_bytes()
}

/// Checks that a stand-in offers all that LWJGL may call on the stock class, and that both have the same natives.
pub fn check_stand_in(stock: &[u8], stand_in: &[u8]) -> Result<()> {
    let (stock, stand_in) = (ClassFile::parse(stock)?, ClassFile::parse(stand_in)?);
    for method in stock.methods.iter().filter(|method| method.access & NATIVE != 0 || is_offered(&stock, method)) {
        let signature = stock.signature(method);
        if stand_in.find(&signature).is_none() {
            return Err(format!("{} is unknown to Clarion", describe(&stock, &signature)));
        }
    }
    let mut natives = stand_in.methods.iter().filter(|method| method.access & NATIVE != 0);
    natives.try_for_each(|method| require(&stock, &stand_in.signature(method)).map(drop))
}

fn is_offered(class: &ClassFile, method: &Method) -> bool {
    method.access & (PRIVATE | SYNTHETIC) == 0 && class.text(method.name) != "<clinit>"
}

fn wrapped_by(wrappers: &ClassFile) -> Vec<Signature> {
    let offered = wrappers.methods.iter().filter(|method| method.access & STATIC != 0 && is_offered(wrappers, method));
    offered.map(|method| wrappers.signature(method)).collect()
}

fn require(stock: &ClassFile, signature: &Signature) -> Result<usize> {
    stock.find(signature).ok_or_else(|| format!("{} is missing", describe(stock, signature)))
}

fn describe(class: &ClassFile, method: &Signature) -> String {
    format!("{}.{}{}", class.name().replace('/', "."), method.name, method.descriptor)
}

fn renamed(signature: &Signature) -> Signature {
    Signature { name: format!("{}$stock", signature.name), ..signature.clone() }
}

/// A `Code` attribute that passes every argument to the method at `target` and returns its result.
fn forwarding_code(descriptor: &str, target: u16) -> Vec<u8> {
    const ILOAD: u8 = 0x15;
    const IRETURN: u8 = 0xAC;
    const INVOKESTATIC: u8 = 0xB8;
    // The loads and the returns are numbered alike: int, long, float, double, reference, and then void.
    let variant = |letter| match letter {
        b'J' => 1,
        b'F' => 2,
        b'D' => 3,
        b'L' | b'[' => 4,
        b'V' => 5,
        _ => 0,
    };
    let (parameters, result) = descriptor[1..].split_once(')').unwrap_or_default();
    let (mut code, mut locals, mut letters) = (Vec::new(), 0u8, parameters.bytes());
    while let Some(first) = letters.next() {
        code.extend([ILOAD + variant(first), locals]);
        locals += if matches!(first, b'J' | b'D') { 2 } else { 1 };
        let element = if first == b'[' { letters.find(|&letter| letter != b'[') } else { Some(first) };
        if element == Some(b'L') {
            letters.find(|&letter| letter == b';');
        }
    }
    code.push(INVOKESTATIC);
    code.extend(target.to_be_bytes());
    code.push(IRETURN + result.bytes().next().map_or(0, variant));
    let (stack, no_handlers_or_attributes) = (locals.max(2), [0; 4]);
    [&[0, stack, 0, locals][..], &(code.len() as u32).to_be_bytes(), &code, &no_handlers_or_attributes].concat()
}
