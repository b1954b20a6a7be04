//! Method wrapping on hand-made class files. The JUnit suite has the JVM verify the result on real ones.

#[path = "../../core/tests/seeded/mod.rs"]
mod seeded;

use clarion_jvm::classfile::{Attribute, ClassFile, Method, NATIVE, PRIVATE, STATIC, Signature};
use clarion_jvm::wrap::{self, call_stock_bodies};
use proptest::prelude::*;

const DESCRIPTOR: &str = "(I[[JJLjava/lang/String;[Ljava/lang/Object;D)J";

fn signature(name: &str) -> Signature {
    Signature { name: name.into(), descriptor: DESCRIPTOR.into() }
}

/// A class with a one-letter name, these methods, and calls to these methods of the class `S`.
fn class(name: u8, methods: &[(u16, &str)], calls: &[&str]) -> Vec<u8> {
    let pool = [1, 0, 1, name, 7, 0, 1, 5, 0, 0, 0, 0, 0, 0, 0, 0];
    let empty = [&[0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 52, 0, 5][..], &pool, &[0, 0, 0, 2], &[0; 10]].concat();
    let mut class = ClassFile::parse(&empty).unwrap();
    for &(access, name) in methods {
        let (name, descriptor) = (class.add_text(name), class.add_text(DESCRIPTOR));
        class.methods.push(Method { access, name, descriptor, attributes: vec![] });
    }
    calls.iter().for_each(|name| _ = class.add_reference("S", &signature(name)));
    class.to_bytes().unwrap()
}

fn forward_to_wrappers(stock: &[u8], wrappers: &[u8]) -> Result<Vec<u8>, String> {
    wrap::forward_to_wrappers(stock, stock, wrappers)
}

fn check_stand_in(stock: &[u8], stand_in: &[u8]) -> Result<(), String> {
    wrap::check_stand_in(stock, stock, stand_in)
}

/// The stock class, whose `run` has this code and then calls these methods.
fn stock_with(code: &[u8], calls: &[&str]) -> Vec<u8> {
    let plain = stock();
    let mut class = ClassFile::parse(&plain).unwrap();
    let mut code = code.to_vec();
    for name in calls {
        code.push(0xB8);
        code.extend(class.add_reference("S", &signature(name)).to_be_bytes());
    }
    let body = [&[0; 4][..], &(code.len() as u32).to_be_bytes(), &code, &[0; 4]].concat().into();
    let name = class.add_text("Code");
    class.methods[0].attributes.push(Attribute { name, body });
    class.to_bytes().unwrap()
}

fn stock() -> Vec<u8> {
    class(b'S', &[(STATIC, "run"), (STATIC | NATIVE, "nrun"), (STATIC, "other")], &[])
}

#[test]
fn a_wrapped_method_forwards_every_argument_and_keeps_its_body() {
    let wrappers = class(b'W', &[(STATIC, "run"), (STATIC, "nrun"), (STATIC | PRIVATE, "helper")], &[]);
    let bytes = forward_to_wrappers(&stock(), &wrappers).unwrap();
    let changed = ClassFile::parse(&bytes).unwrap();
    let mut names: Vec<_> = changed.methods.iter().map(|it| (changed.signature(it).name, it.access & NATIVE)).collect();
    names.sort();
    assert_eq!(names, ["nrun", "other", "run", "run$stock"].map(|name| (name.to_string(), 0)));

    let [target_high, target_low] = changed.references_to("W")[0].0.to_be_bytes();
    let loads = [0x15, 0, 0x19, 1, 0x16, 2, 0x19, 4, 0x19, 5, 0x18, 6];
    let code = [&[0, 10, 0, 8, 0, 0, 0, 16][..], &loads, &[0xB8, target_high, target_low, 0xAD], &[0; 4]].concat();
    assert_eq!(changed.methods[changed.find(&signature("run")).unwrap()].attributes[0].body, code);
}

#[test]
fn an_after_method_follows_each_overload_that_takes_a_buffer() {
    let with = |name, methods: &[(&str, &str)]| {
        let empty = class(name, &[], &[]);
        let mut class = ClassFile::parse(&empty).unwrap();
        for &(name, descriptor) in methods {
            let (name, descriptor) = (class.add_text(name), class.add_text(descriptor));
            class.methods.push(Method { access: STATIC, name, descriptor, attributes: vec![] });
        }
        class.to_bytes().unwrap()
    };
    let overloads = ["(JILjava/nio/IntBuffer;F)I", "(JLjava/nio/ByteBuffer;F)I", "(JJF)I", "(JLjava/nio/IntBuffer;F)J"]
        .map(|it| ("read", it));
    let wrappers = with(b'W', &[("re$after", "(IJLjava/nio/Buffer;F)I")]);
    let bytes = forward_to_wrappers(&with(b'S', &overloads), &wrappers).unwrap();
    let changed = ClassFile::parse(&bytes).unwrap();
    let find =
        |name: &str, descriptor: &str| changed.find(&Signature { name: name.into(), descriptor: descriptor.into() });
    assert_eq!(overloads.map(|(_, descriptor)| find("read$stock", descriptor).is_some()), [true, true, false, false]);

    let call = |owner| [&[0xB8][..], &changed.references_to(owner)[0].0.to_be_bytes()].concat();
    let code =
        [&[0x16, 0, 0x15, 2, 0x19, 3, 0x17, 4][..], &call("S"), &[0x16, 0, 0x19, 3, 0x17, 4], &call("W"), &[0xAC]];
    let body = &changed.methods[find("read", overloads[0].1).unwrap()].attributes[0].body;
    assert_eq!(body[8..body.len() - 4], code.concat());
    let missing = Err("S.re* with a buffer is missing".into());
    assert_eq!(forward_to_wrappers(&with(b'S', &overloads[2..]), &wrappers), missing);
}

#[test]
fn only_calls_to_wrapped_methods_go_to_stock_bodies() {
    let bytes = call_stock_bodies(&stock(), &class(b'W', &[(STATIC, "run")], &["run", "other"])).unwrap();
    let called: Vec<_> = ClassFile::parse(&bytes).unwrap().references_to("S").into_iter().map(|it| it.1.name).collect();
    assert_eq!(called, ["run$stock", "other"]);
}

#[test]
fn a_mismatch_names_the_method() {
    let missing = Err(format!("S.gone{DESCRIPTOR} is missing"));
    assert_eq!(forward_to_wrappers(&stock(), &class(b'W', &[(STATIC, "gone")], &[])).map(drop), missing);
    assert_eq!(forward_to_wrappers(&stock(), &class(b'W', &[], &["gone"])).map(drop), missing);
    assert_eq!(check_stand_in(&class(b'S', &[], &[]), &class(b'S', &[(NATIVE, "gone")], &[])), missing);
    let unknown = Err(format!("S.run{DESCRIPTOR} is unknown to Clarion"));
    assert_eq!(check_stand_in(&stock(), &class(b'S', &[], &[])), unknown);
    assert_eq!(check_stand_in(&stock(), &stock()), Ok(()));
}

#[test]
fn a_mods_change_is_carried_over_or_else_refused() {
    let (in_jar, modded) = (stock_with(&[], &["nrun"]), stock_with(&[], &["hook", "nrun"]));
    let (surrounds, replaces) = (class(b'W', &[(STATIC, "run")], &["run"]), class(b'W', &[(STATIC, "run")], &[]));
    let bytes = wrap::forward_to_wrappers(&modded, &in_jar, &surrounds).unwrap();
    let (before, after) = (ClassFile::parse(&modded).unwrap(), ClassFile::parse(&bytes).unwrap());
    assert_eq!(
        after.code_of(&after.methods[after.find(&signature("run$stock")).unwrap()]),
        before.code_of(&before.methods[0])
    );

    let refusal = Err(format!("another mod changes S.run{DESCRIPTOR}, which Clarion would have to replace"));
    assert_eq!(wrap::forward_to_wrappers(&modded, &in_jar, &replaces).map(drop), refusal);
    assert_eq!(wrap::check_stand_in(&modded, &in_jar, &in_jar), refusal);
}

#[test]
fn operands_and_probes_are_no_change() {
    const CALL: u8 = 0xB8;
    let switches = [
        &[0xAA, 0, 0, 0][..],
        &[CALL; 4],
        &[0, 0, 0, 1, 0, 0, 0, 2],
        &[CALL; 8],
        &[0, 0xAB, 0, 0],
        &[CALL; 4],
        &[0, 0, 0, 1],
        &[CALL; 8],
    ];
    let code = [&switches.concat()[..], &[0x10, CALL, 0x11, CALL, CALL, 0xC4, 0x84, CALL, CALL, CALL, CALL]].concat();
    let (in_jar, rewritten) = (stock_with(&[], &["nrun"]), stock_with(&code, &["$jacocoInit", "nrun"]));
    assert_eq!(wrap::check_stand_in(&rewritten, &in_jar, &in_jar), Ok(()));
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn whatever_a_mod_writes_is_edited_or_refused(
        code in prop::collection::vec(any::<u8>(), 0..40),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4),
    ) {
        let (in_jar, mut bytes) = (stock_with(&[], &["nrun"]), stock_with(&code, &["nrun"]));
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let _ = wrap::check_stand_in(&bytes, &in_jar, &in_jar);
        for calls in [&[][..], &["run"]] {
            let wrappers = class(b'W', &[(STATIC, "run")], calls);
            let edited = [wrap::forward_to_wrappers(&bytes, &in_jar, &wrappers), call_stock_bodies(&bytes, &wrappers)];
            prop_assert!(edited.iter().flatten().all(|it| ClassFile::parse(it).is_ok()));
        }
    }

    #[test]
    fn a_damaged_class_is_refused_or_carried_over_unchanged(place: prop::sample::Index, byte: u8, cut: bool) {
        let mut bytes = stock();
        let place = place.index(bytes.len());
        bytes[place] = byte;
        bytes.truncate(if cut { place } else { bytes.len() });
        if let Ok(class) = ClassFile::parse(&bytes) {
            prop_assert_eq!(class.to_bytes().unwrap(), bytes);
        }
    }
}
