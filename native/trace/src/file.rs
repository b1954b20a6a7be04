//! The timeline's file. A viewer takes events in any order, so the file is a ring of blocks of one size: once it is
//! full, each new block replaces the oldest. It is valid JSON after every write.

use std::fs::File;
use std::io::{Result, Seek, SeekFrom, Write};

pub const BLOCK_BYTES: usize = 256 << 10;

pub struct TraceFile {
    file: File,
    /// A pipe gets every event once, and the trailer only at the end.
    can_seek: bool,
    header_bytes: u64,
    most_blocks: u64,
    /// How many blocks have been filled.
    filled: u64,
    block: Vec<u8>,
    /// The trailer that the file has, and where.
    trailer: (u64, Vec<u8>),
}

impl TraceFile {
    pub fn begin(mut file: File, header: &[u8], trailer: &[u8], most_blocks: u64) -> Result<Self> {
        let (can_seek, header_bytes) = (file.metadata()?.is_file(), header.len() as u64);
        file.write_all(&[header, if can_seek { trailer } else { &[] }].concat())?;
        let (block, trailer) = (Vec::with_capacity(BLOCK_BYTES), (header_bytes, trailer.to_vec()));
        Ok(Self { file, can_seek, header_bytes, most_blocks, filled: 0, block, trailer })
    }

    /// Adds events that together are shorter than a block. `trailer` is called if a block is written.
    #[inline]
    pub fn add(&mut self, events: &[u8], trailer: impl FnOnce() -> Vec<u8>) -> Result<()> {
        if self.block.len() + events.len() > BLOCK_BYTES {
            if self.can_seek {
                self.block.resize(BLOCK_BYTES, b' ');
            }
            self.save(trailer())?;
            self.block.clear();
            self.filled += 1;
        }
        self.block.extend_from_slice(events);
        Ok(())
    }

    /// Writes the block that is being filled. If that fails, the file is left as it was before.
    pub fn save(&mut self, trailer: Vec<u8>) -> Result<()> {
        if !self.can_seek {
            self.file.write_all(&self.block)?;
            self.block.clear();
            return Ok(());
        }
        let place_of = |block: u64| self.header_bytes + block * BLOCK_BYTES as u64;
        let (start, length) = (place_of(self.filled % self.most_blocks), self.block.len());
        let has_wrapped = self.filled >= self.most_blocks;
        let end = if has_wrapped { place_of(self.most_blocks) } else { start + length as u64 };
        if has_wrapped {
            self.block.resize(BLOCK_BYTES, b' ');
        }
        let written = write_at(&self.file, start, &self.block).and_then(|()| end_with(&self.file, end, &trailer));
        self.block.truncate(length);
        match written {
            Ok(()) => self.trailer = (end, trailer),
            // That room was the file's already, so this works on a full disk.
            Err(_) => _ = end_with(&self.file, self.trailer.0, &self.trailer.1),
        }
        written
    }

    pub fn end(mut self, trailer: Vec<u8>) -> Result<()> {
        if !self.can_seek {
            self.block.extend_from_slice(&trailer);
        }
        self.save(trailer)
    }
}

fn write_at(mut file: &File, place: u64, bytes: &[u8]) -> Result<()> {
    file.seek(SeekFrom::Start(place))?;
    file.write_all(bytes)
}

fn end_with(file: &File, place: u64, trailer: &[u8]) -> Result<()> {
    write_at(file, place, trailer)?;
    file.set_len(place + trailer.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_file_keeps_the_latest_events_and_is_valid_after_each_write() {
        let path = std::env::temp_dir().join(format!("clarion-ring-{}.json", std::process::id()));
        let read = || serde_json::from_slice::<Vec<u64>>(&std::fs::read(&path).unwrap()).unwrap();
        let mut file = TraceFile::begin(File::create(&path).unwrap(), b"[0", b"]", 3).unwrap();
        for number in 1..=400_000 {
            file.add(format!(",{number}").as_bytes(), || b"]".into()).unwrap();
            if number % 70_000 == 0 {
                file.save(b" ]".into()).unwrap();
                assert_eq!(read().into_iter().max(), Some(number));
            }
        }
        file.end(b"]".into()).unwrap();
        let mut kept = read().split_off(1);
        kept.sort();
        assert!(kept.len() > 2 * BLOCK_BYTES / 7);
        assert_eq!(kept, (400_001 - kept.len() as u64..=400_000).collect::<Vec<_>>());
        assert_eq!(std::fs::metadata(&path).unwrap().len(), 3 + 3 * BLOCK_BYTES as u64);
        std::fs::remove_file(path).unwrap();
    }
}
