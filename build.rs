fn main() {
    // `include_dir!` notices edits to the files that it embeds, but not new files.
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=themes");
}
