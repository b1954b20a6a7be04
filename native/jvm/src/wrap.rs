//! Puts Clarion's wrappers around methods of a stock class, in memory.
//!
//! Each non-private static method of the wrapper class takes the place of the static stock method with its
//! signature. The stock body moves to `name$stock`, which is where the wrapper class's own calls to that method then
//! go. A stock native has no body to keep, and is simply replaced.
//!
//! A method `name$after` runs after each overload of `name` that takes a buffer of any element type where it takes a
//! `java.nio.Buffer`. It is given the result, the stock method's first arguments, and its last ones from the buffer on,
//! and returns the result.

use crate::bytecode::{Code, parameters_of};
use crate::classfile::{Attribute, ClassFile, Method, NATIVE, PRIVATE, Result, STATIC, SYNTHETIC, Signature};

const AFTER: &str = "$after";
const ANY_BUFFER: &str = "Ljava/nio/Buffer;";

/// The stock class, with its wrapped methods forwarding to the wrapper class.
pub fn forward_to_wrappers(stock: &[u8], wrappers: &[u8]) -> Result<Vec<u8>> {
    let (mut stock, wrappers) = (ClassFile::parse(stock)?, ClassFile::parse(wrappers)?);
    let called = wrappers.references_to(&stock.name());
    called.iter().try_for_each(|(_, signature)| require(&stock, signature).map(drop))?;
    for wrapper in wrapped_by(&wrappers) {
        let target = stock.add_reference(&wrappers.name(), &wrapper);
        let Some(name) = wrapper.name.strip_suffix(AFTER) else {
            if !is_static(&stock, &wrapper)? {
                return Err(format!("{} is not static", describe(&stock, &wrapper)));
            }
            replace(&mut stock, &wrapper, Code::new(&wrapper.descriptor, true).pass_all(target))?;
            continue;
        };
        let overloads = stock.methods.iter().filter(|method| stock.text(method.name) == name);
        let with_places = |signature| Some((places(&wrapper, &signature)?, signature));
        let served: Vec<_> = overloads.map(|method| stock.signature(method)).filter_map(with_places).collect();
        if served.is_empty() {
            return Err(format!("{}.{name} with a buffer is missing", stock.name().replace('/', ".")));
        }
        for (places, signature) in served {
            let body = stock.add_reference(&stock.name(), &renamed(&signature));
            let code = Code::new(&signature.descriptor, is_static(&stock, &signature)?);
            replace(&mut stock, &signature, code.pass_all(body).pass_result(places, target))?;
        }
    }
    stock.to_bytes()
}

/// Which of the stock method's arguments an `$after` method takes. `None` if it does not serve that overload.
fn places(after: &Signature, stock: &Signature) -> Option<Vec<usize>> {
    let (wanted, offered) = (parameters_of(&after.descriptor), parameters_of(&stock.descriptor));
    let wanted = wanted.get(1..)?;
    let (buffer, skipped) = (wanted.iter().position(|&it| it == ANY_BUFFER)?, offered.len().checked_sub(wanted.len())?);
    let places: Vec<_> = (0..buffer).chain(buffer + skipped..offered.len()).collect();
    let is_buffer = |kind: &str| kind.starts_with("Ljava/nio/") && kind.ends_with("Buffer;");
    let fits =
        |(&place, &kind): (&usize, &&str)| offered[place] == kind || kind == ANY_BUFFER && is_buffer(offered[place]);
    places.iter().zip(wanted).all(fits).then_some(places)
}

/// Gives a stock method this code, and keeps its body under another name.
fn replace(stock: &mut ClassFile, signature: &Signature, code: Code) -> Result<()> {
    let original = stock.methods.remove(require(stock, signature)?);
    let mut forwarder = Method { access: original.access & !NATIVE, ..original.clone() };
    forwarder.attributes.retain(|attribute| stock.text(attribute.name) == "Exceptions");
    forwarder.attributes.push(Attribute { name: stock.add_text("Code"), body: code.into_attribute().into() });
    stock.methods.push(forwarder);
    if original.access & NATIVE == 0 {
        let name = stock.add_text(&renamed(signature).name);
        stock.methods.push(Method { access: original.access & STATIC | SYNTHETIC, name, ..original });
    }
    Ok(())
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

fn is_static(stock: &ClassFile, signature: &Signature) -> Result<bool> {
    Ok(stock.methods[require(stock, signature)?].access & STATIC != 0)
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
