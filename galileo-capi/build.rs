//! Gives the shared object its name and its lifetime.

fn main() {
    let os = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if os == "macos" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libgalileo.1.dylib");
    } else if os == "linux" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libgalileo.so.1");
        // Our threads and a driver's may run after dlclose, so the code must stay mapped.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
