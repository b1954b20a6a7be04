//! Puts Clarion's wrappers around static methods of a stock class, in memory.
//!
//! Each non-private static method of the wrapper class takes the place of the static stock method with its
//! signature. The stock body moves to `name$stock`, which is where the wrapper class's own calls to that method then
//! go. A stock native has no body to keep, and is simply replaced.
//!
//! A method `prefix$after` runs after each stock method whose name has that prefix and whose descriptor fits. It is
//! given the result, the stock method's first arguments, and its last ones from a `java.nio.Buffer` on, which stands
//! for a buffer of any element type. It returns the result. A `prefix$before` beside it gets the same arguments first.
//!
//! What other mods have done to a stock class is carried over. If that is to a body that Clarion would never run, the
//! class is refused.

use crate::bytecode::{Code, members_used_by, parameters_of, result_of};
use crate::classfile::{Attribute, ClassFile, Method, NATIVE, PRIVATE, Result, STATIC, SYNTHETIC, Signature};

const BEFORE: &str = "$before";
const AFTER: &str = "$after";
const ANY_BUFFER: &str = "Ljava/nio/Buffer;";

/// The stock class, with its wrapped methods forwarding to the wrapper class.
pub fn forward_to_wrappers(stock: &[u8], in_jar: &[u8], wrappers: &[u8]) -> Result<Vec<u8>> {
    let in_jar = (in_jar != stock).then(|| ClassFile::parse(in_jar)).transpose()?;
    let (mut stock, wrappers) = (ClassFile::parse(stock)?, ClassFile::parse(wrappers)?);
    let called = wrappers.references_to(&stock.name());
    called.iter().try_for_each(|(_, signature)| require(&stock, signature).map(drop))?;
    let all = wrapped_by(&wrappers);
    for wrapper in all.iter().filter(|it| !it.name.ends_with(BEFORE)) {
        let target = stock.add_reference(&wrappers.name(), wrapper);
        if let Some(prefix) = wrapper.name.strip_suffix(AFTER) {
            let before = all.iter().find(|it| it.name.strip_suffix(BEFORE) == Some(prefix));
            let before = before.map(|before| stock.add_reference(&wrappers.name(), before));
            surround(&mut stock, prefix, wrapper, before, target)?;
        } else {
            if let Some(in_jar) = in_jar.as_ref().filter(|_| called.iter().all(|(_, it)| it != wrapper)) {
                require_unchanged(&stock, in_jar, wrapper)?;
            }
            replace(&mut stock, wrapper, Code::new(&wrapper.descriptor).pass_all(target))?;
        }
    }
    stock.to_bytes()
}

/// `before` and `after` are indices in the constant pool, and `shape` is the latter's signature.
fn surround(stock: &mut ClassFile, prefix: &str, shape: &Signature, before: Option<u16>, after: u16) -> Result<()> {
    let named = stock.methods.iter().filter(|it| is_offered(stock, it) && stock.text(it.name).starts_with(prefix));
    let with_places = |signature| Some((places(shape, &signature)?, signature));
    let served: Vec<_> = named.map(|method| stock.signature(method)).filter_map(with_places).collect();
    if served.is_empty() {
        return Err(format!("{}.{prefix}* with a buffer is missing", stock.name().replace('/', ".")));
    }
    for (places, signature) in served {
        let body = stock.add_reference(&stock.name(), &renamed(&signature));
        let mut code = Code::new(&signature.descriptor);
        if let Some(before) = before {
            code = code.pass(&places, before);
        }
        replace(stock, &signature, code.pass_all(body).pass(&places, after))?;
    }
    Ok(())
}

/// Which of the stock method's arguments an `$after` method takes. `None` if it does not fit that method.
fn places(after: &Signature, stock: &Signature) -> Option<Vec<usize>> {
    let (wanted, offered) = (parameters_of(&after.descriptor), parameters_of(&stock.descriptor));
    let wanted = wanted.split_first().filter(|(result, _)| **result == result_of(&stock.descriptor))?.1;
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
    if original.access & STATIC == 0 {
        return Err(format!("{} is not static", describe(stock, signature)));
    }
    if stock.find(&renamed(signature)).is_some() {
        return Err(format!("{} has been wrapped before", describe(stock, signature)));
    }
    let mut forwarder = Method { access: original.access & !NATIVE, ..original.clone() };
    forwarder.attributes.retain(|attribute| stock.text(attribute.name) == "Exceptions");
    forwarder.attributes.push(Attribute { name: stock.add_text("Code"), body: code.into_attribute().into() });
    stock.methods.push(forwarder);
    if original.access & NATIVE == 0 {
        let name = stock.add_text(&renamed(signature).name);
        stock.methods.push(Method { access: STATIC | SYNTHETIC, name, ..original });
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
pub fn check_stand_in(stock: &[u8], in_jar: &[u8], stand_in: &[u8]) -> Result<()> {
    let (stock, in_jar, stand_in) = (ClassFile::parse(stock)?, ClassFile::parse(in_jar)?, ClassFile::parse(stand_in)?);
    let mut written = stock.methods.iter().filter(|method| method.access & SYNTHETIC == 0);
    written.try_for_each(|method| require_unchanged(&stock, &in_jar, &stock.signature(method)))?;
    for method in stock.methods.iter().filter(|method| method.access & NATIVE != 0 || is_offered(&stock, method)) {
        let signature = stock.signature(method);
        if stand_in.find(&signature).is_none() {
            return Err(format!("{} is unknown to Clarion", describe(&stock, &signature)));
        }
    }
    let mut natives = stand_in.methods.iter().filter(|method| method.access & NATIVE != 0);
    natives.try_for_each(|method| require(&stock, &stand_in.signature(method)).map(drop))
}

fn require_unchanged(stock: &ClassFile, in_jar: &ClassFile, method: &Signature) -> Result<()> {
    if members_used(stock, method).is_some_and(|used| Some(used) == members_used(in_jar, method)) {
        return Ok(());
    }
    Err(format!("another mod changes {}, which Clarion would have to replace", describe(stock, method)))
}

/// The fields and methods that a body uses. JaCoCo's probes are in every class under a test, and do not count.
fn members_used(class: &ClassFile, method: &Signature) -> Option<Vec<(String, Signature)>> {
    let code = class.code_of(&class.methods[class.find(method)?]);
    let used = code.map_or(Some(Vec::new()), members_used_by)?.into_iter().map(|index| class.member(index));
    used.filter(|it| !it.as_ref().is_some_and(|(_, member)| member.name.starts_with("$jacoco"))).collect()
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
