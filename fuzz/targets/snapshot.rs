#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| prall_fuzz::snapshot(data));
