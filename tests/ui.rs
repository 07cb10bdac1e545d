//! Mistakes that must not compile, one in each file, and the error that each gives.
//!
//! The expected errors are those of the toolchain that CI runs. After changing a message or the toolchain, run
//! `TRYBUILD=overwrite cargo test --workspace --test ui` and read the difference.

#[rustversion::attr(not(stable(1.95)), ignore = "the expected errors are those of Rust 1.95")]
#[test]
fn each_mistake_gives_its_error() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}

/// Overwriting the expected errors would otherwise accept a cascade unnoticed.
#[test]
fn one_mistake_is_one_error() {
    let mut several = Vec::new();
    for topic in std::fs::read_dir("tests/ui").unwrap().map(|topic| topic.unwrap().path()).filter(|path| path.is_dir())
    {
        for file in std::fs::read_dir(topic).unwrap().map(|file| file.unwrap().path()) {
            let text = std::fs::read_to_string(&file).unwrap();
            let errors = text.lines().filter(|line| line.starts_with("error") || line.starts_with("warning")).count();
            if errors > 1 {
                several.push(format!("{}: {errors}", file.file_stem().unwrap().display()));
            }
        }
    }
    several.sort();
    let expected = [
        // These two make two mistakes.
        "independent_mistakes: 2",
        "misordered_key_parts: 2",
        // In these, one mistake fails several trait bounds.
        "not_a_collection: 3",
        "not_serializable: 2",
        "prefix_of_number: 2",
        "table_is_not_a_table: 2",
    ];
    assert_eq!(several, expected);
}
