//! `array::map` for the hot paths. The library's is not inlined, and copies large items through memory.

pub(crate) trait Each<T, const N: usize> {
    fn each<U>(self, change: impl FnMut(T) -> U) -> [U; N];
}

impl<T> Each<T, 2> for [T; 2] {
    #[inline(always)]
    fn each<U>(self, mut change: impl FnMut(T) -> U) -> [U; 2] {
        let [a, b] = self;
        [change(a), change(b)]
    }
}

impl<T> Each<T, 3> for [T; 3] {
    #[inline(always)]
    fn each<U>(self, mut change: impl FnMut(T) -> U) -> [U; 3] {
        let [a, b, c] = self;
        [change(a), change(b), change(c)]
    }
}
