//! The paths in a request. They are only names here, and the host that wrote them may be on any system.

use relative_path::RelativePath;

/// What `path` means when it is written in the file `from`.
pub(crate) fn beside(path: &str, from: &str) -> String {
    let path = with_slashes(path);
    let from = with_slashes(from);
    let folder = match root(&path) {
        "" => &from[..from.rfind('/').map_or(0, |slash| slash + 1)],
        // On Windows this starts from the same drive or share.
        "/" => root(&from).trim_end_matches('/'),
        _ => "",
    };
    normalize(&format!("{folder}{path}"))
}

/// Drops `.` and `folder/..`, so that one file has one name however it is reached.
/// A `..` at the start stays, since it leads out of the host's working folder. relative-path keeps
/// it, where typed-path would drop it.
pub(crate) fn normalize(path: &str) -> String {
    let path = with_slashes(path);
    let (root, rest) = path.split_at(root(&path).len());
    format!("{root}{}", RelativePath::new(rest).normalize())
}

fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

/// The start of a path that says where it starts from: `/`, `C:/`, `//server/share/`, or nothing.
fn root(path: &str) -> &str {
    let length = match path.as_bytes() {
        [letter, b':', b'/', ..] if letter.is_ascii_alphabetic() => "C:/".len(),
        [b'/', b'/', ..] => match path.match_indices('/').nth(3) {
            Some((after_share, _)) => after_share + 1,
            None => "//".len(),
        },
        [b'/', ..] => "/".len(),
        _ => 0,
    };
    &path[..length]
}

#[cfg(test)]
mod tests {
    use super::beside;

    #[test]
    fn a_path_starts_from_its_own_root_or_else_from_the_file_that_names_it() {
        for (from, path, meant) in [
            ("a.ron", "../b.ron", "../b.ron"),
            ("rules/a.ron", "./old/../b.ron", "rules/b.ron"),
            ("rules/a.ron", "c:b.ron", "rules/c:b.ron"),
            ("/rules/a.ron", "/b.ron", "/b.ron"),
            (r"C:\rules\a.ron", "b.ron", "C:/rules/b.ron"),
            (r"C:\rules\a.ron", "C:/rules/b.ron", "C:/rules/b.ron"),
            (r"C:\rules\a.ron", r"d:\b.ron", "d:/b.ron"),
            (r"C:\rules\a.ron", r"\b.ron", "C:/b.ron"),
            (r"C:\a.ron", r"..\b.ron", "C:/../b.ron"),
            (r"C:\a.ron", r"\\nas\games\b.ron", "//nas/games/b.ron"),
            (r"\\nas\games\x\a.ron", r"..\b.ron", "//nas/games/b.ron"),
            (r"\\nas\games\x\a.ron", r"\b.ron", "//nas/games/b.ron"),
            (r"\\nas\games\a.ron", r"..\b.ron", "//nas/games/../b.ron"),
            (r"\\?\C:\rules\a.ron", r"..\b.ron", "//?/C:/b.ron"),
        ] {
            assert_eq!(beside(path, from), meant, "`{path}` in `{from}`");
        }
    }
}
