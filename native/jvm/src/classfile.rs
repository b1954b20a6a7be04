//! As much of the class file format (JVMS chapter 4) as it takes to rename a method and add one.
//! Everything else is carried over byte for byte, so no stack map is ever touched.

use std::borrow::Cow;

pub const PRIVATE: u16 = 0x0002;
pub const STATIC: u16 = 0x0008;
pub const NATIVE: u16 = 0x0100;
pub const SYNTHETIC: u16 = 0x1000;

const UTF8: u8 = 1;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD_REF: u8 = 9;
const METHOD_REF: u8 = 10;
const INTERFACE_METHOD_REF: u8 = 11;
const NAME_AND_TYPE: u8 = 12;

pub type Result<T> = std::result::Result<T, String>;

#[derive(Clone)]
pub struct Attribute<'a> {
    pub name: u16,
    pub body: Cow<'a, [u8]>,
}

#[derive(Clone)]
pub struct Method<'a> {
    pub access: u16,
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Vec<Attribute<'a>>,
}

/// A method's name and descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub descriptor: String,
}

pub struct ClassFile<'a> {
    header: &'a [u8],
    /// Each constant's bytes. Entry 0, and the one after a long or a double, are empty.
    pool: Vec<Cow<'a, [u8]>>,
    /// From the access flags to the end of the fields.
    declaration: &'a [u8],
    pub methods: Vec<Method<'a>>,
    trailer: &'a [u8],
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Self::read(&mut Reader(bytes)).ok_or_else(|| "a class file is damaged, or in a format that is too new".into())
    }

    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let header = reader.take(8).filter(|header| header.starts_with(&[0xCA, 0xFE, 0xBA, 0xBE]))?;
        let count = usize::from(reader.number()?);
        let mut pool = vec![Cow::default()];
        while pool.len() < count {
            let tag = *reader.0.first()?;
            let length = match tag {
                UTF8 => 3 + usize::from(number_at(reader.0, 1)?),
                CLASS | STRING | 16 | 19 | 20 => 3,
                15 => 4,
                3 | 4 | FIELD_REF..=NAME_AND_TYPE | 17 | 18 => 5,
                5 | 6 => 9,
                _ => return None,
            };
            pool.push(reader.take(length)?.into());
            if matches!(tag, 5 | 6) {
                pool.push(Cow::default());
            }
        }
        if pool.len() != count {
            return None;
        }
        let start = reader.0;
        reader.take(6)?;
        let interfaces = reader.number()?;
        reader.take(2 * usize::from(interfaces))?;
        // Fields have the layout of methods.
        reader.members()?;
        let declaration = &start[..start.len() - reader.0.len()];
        Some(Self { header, pool, declaration, methods: reader.members()?, trailer: reader.0 })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let count = |length: usize| u16::try_from(length).map(u16::to_be_bytes).map_err(|_| "its class file is full");
        let mut out = self.header.to_vec();
        out.extend(count(self.pool.len())?);
        self.pool.iter().for_each(|constant| out.extend_from_slice(constant));
        out.extend(self.declaration);
        out.extend(count(self.methods.len())?);
        for method in &self.methods {
            out.extend([method.access, method.name, method.descriptor].map(u16::to_be_bytes).as_flattened());
            out.extend(count(method.attributes.len())?);
            for attribute in &method.attributes {
                out.extend(attribute.name.to_be_bytes());
                out.extend((attribute.body.len() as u32).to_be_bytes());
                out.extend_from_slice(&attribute.body);
            }
        }
        out.extend(self.trailer);
        Ok(out)
    }

    pub fn name(&self) -> String {
        number_at(self.declaration, 2).map(|class| self.class_name(class)).unwrap_or_default()
    }

    /// A text constant; empty if the index names none.
    pub fn text(&self, index: u16) -> Cow<'_, str> {
        String::from_utf8_lossy(self.constant(index, UTF8).map_or(&[], |constant| &constant[3..]))
    }

    pub fn signature(&self, method: &Method) -> Signature {
        Signature { name: self.text(method.name).into(), descriptor: self.text(method.descriptor).into() }
    }

    pub fn find(&self, wanted: &Signature) -> Option<usize> {
        self.methods.iter().position(|method| {
            self.text(method.name) == wanted.name && self.text(method.descriptor) == wanted.descriptor
        })
    }

    /// The methods of `owner` that this class refers to, each with its index in the pool.
    pub fn references_to(&self, owner: &str) -> Vec<(u16, Signature)> {
        let reference = |index| {
            let (class, signature) = self.constant(index, METHOD_REF).and_then(|_| self.member(index))?;
            (class == owner).then_some((index, signature))
        };
        (0..self.pool.len() as u16).filter_map(reference).collect()
    }

    /// The body of a method's `Code` attribute.
    pub fn code_of<'m>(&self, method: &'m Method) -> Option<&'m [u8]> {
        method.attributes.iter().find(|it| self.text(it.name) == "Code").map(|it| &*it.body)
    }

    /// The owner and the signature of the field or method that a constant refers to.
    pub fn member(&self, index: u16) -> Option<(String, Signature)> {
        let (class, member) =
            [FIELD_REF, METHOD_REF, INTERFACE_METHOD_REF].iter().find_map(|&it| self.pair(index, it))?;
        let (name, descriptor) = self.pair(member, NAME_AND_TYPE)?;
        Some((
            self.class_name(class),
            Signature { name: self.text(name).into(), descriptor: self.text(descriptor).into() },
        ))
    }

    pub fn add_text(&mut self, text: &str) -> u16 {
        self.add([&[UTF8][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat())
    }

    pub fn add_reference(&mut self, owner: &str, method: &Signature) -> u16 {
        let constant = self.reference(owner, method);
        self.add(constant)
    }

    /// Makes every call that uses this pool entry go to another method.
    pub fn redirect(&mut self, index: u16, owner: &str, method: &Signature) {
        self.pool[usize::from(index)] = self.reference(owner, method).into();
    }

    fn reference(&mut self, owner: &str, method: &Signature) -> Vec<u8> {
        let [owner, name, descriptor] = [owner, &method.name, &method.descriptor].map(|text| self.add_text(text));
        let class = self.add(tagged(CLASS, &[owner]));
        tagged(METHOD_REF, &[class, self.add(tagged(NAME_AND_TYPE, &[name, descriptor]))])
    }

    /// An index that overflows is caught by `to_bytes`.
    fn add(&mut self, constant: Vec<u8>) -> u16 {
        self.pool.push(constant.into());
        (self.pool.len() - 1) as u16
    }

    fn constant(&self, index: u16, tag: u8) -> Option<&[u8]> {
        self.pool.get(usize::from(index)).map(|constant| &**constant).filter(|constant| constant.first() == Some(&tag))
    }

    fn pair(&self, index: u16, tag: u8) -> Option<(u16, u16)> {
        let constant = self.constant(index, tag)?;
        Some((number_at(constant, 1)?, number_at(constant, 3)?))
    }

    fn class_name(&self, index: u16) -> String {
        let name = self.constant(index, CLASS).and_then(|class| number_at(class, 1));
        self.text(name.unwrap_or(0)).into()
    }
}

fn tagged(tag: u8, indices: &[u16]) -> Vec<u8> {
    std::iter::once(tag).chain(indices.iter().flat_map(|index| index.to_be_bytes())).collect()
}

pub(crate) fn number_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_be_bytes(*bytes.get(offset..)?.first_chunk()?))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self) -> Option<u16> {
        number_at(self.take(2)?, 0)
    }

    fn members(&mut self) -> Option<Vec<Method<'a>>> {
        (0..self.number()?).map(|_| self.member()).collect()
    }

    fn member(&mut self) -> Option<Method<'a>> {
        let (access, name, descriptor) = (self.number()?, self.number()?, self.number()?);
        let attributes = (0..self.number()?).map(|_| self.attribute()).collect::<Option<_>>()?;
        Some(Method { access, name, descriptor, attributes })
    }

    fn attribute(&mut self) -> Option<Attribute<'a>> {
        let name = self.number()?;
        let length = u32::from_be_bytes(*self.take(4)?.first_chunk()?);
        Some(Attribute { name, body: self.take(length as usize)?.into() })
    }
}
