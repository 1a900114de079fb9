//! The caller's pointers, arrays and strings.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Result, invalid};

pub fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| invalid(name, "must not be NULL"))
}

/// Stores a result that the caller may not want.
pub fn give<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(place) = place {
        place.write(value);
    }
}

fn check_array<T>(name: &str, start: *const T, count: usize) -> Result<()> {
    if start.is_null() {
        return Err(invalid(name, format!("is NULL, but has the length {count}")));
    }
    let fits = count <= isize::MAX as usize / size_of::<T>();
    if fits { Ok(()) } else { Err(invalid(name, format!("cannot have the length {count}"))) }
}

/// # Safety
/// `start` is NULL or points to `count` values, which last for `'a`.
pub unsafe fn array<'a, T>(name: &str, start: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, start, count)?;
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// # Safety
/// `start` is NULL or points to room for `capacity` values, which nothing else uses during `'a`.
pub unsafe fn room<'a, T>(name: &str, start: *mut T, capacity: usize) -> Result<&'a mut [MaybeUninit<T>]> {
    if capacity == 0 {
        return Ok(&mut []);
    }
    check_array(name, start, capacity)?;
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(start.cast(), capacity) })
}

/// # Safety
/// `start` is NULL or points to a string with its NUL, which lasts for `'a`.
pub unsafe fn text<'a>(name: &str, start: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    let text = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_str());
    text.transpose().map_err(|_| invalid(name, "must be UTF-8"))
}

/// Where a list goes: as much of it as fits, and its whole length.
pub struct List<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T> List<'a, T> {
    /// # Safety
    /// As for [`room`].
    pub unsafe fn new(
        name: &str,
        start: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        Ok(Self { room: unsafe { room(name, start, capacity)? }, count: required("count", count)? })
    }

    pub fn fill(self, items: impl IntoIterator<Item = impl Into<T>>) -> Result<()> {
        let mut places = self.room.iter_mut();
        self.count.write(
            items.into_iter().map(|item| give(places.next(), item.into())).fold(0, |count, ()| count + 1),
        );
        Ok(())
    }
}
