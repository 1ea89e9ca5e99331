//! A large project outgrows the processor's cache, and a build would wait for each note that it turns to.

const CACHE_LINE: usize = 64;
/// The processor foresees the rest of anything longer.
const MOST_BYTES: usize = 10 * CACHE_LINE;

/// Asks for a value that will soon be read, and does not wait for it. No result depends on this.
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, length) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value).min(MOST_BYTES));
    let skipped = start.addr() % CACHE_LINE;
    for offset in (0..skipped + length).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<u8, 3>(start.wrapping_sub(skipped).wrapping_add(offset));
    }
}
