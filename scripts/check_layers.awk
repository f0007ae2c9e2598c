# Reads layers.txt, then a list of source files, and reports each #include that breaks the order.

function report(where, message) {
  print where ": " message
  failed = 1
}

function folder_of(path) {
  sub(/\/?[^\/]*$/, "", path)
  return path
}

function part_of(path) {
  sub(/\/.*/, "", path)
  return path
}

function begin_part(    i) {
  part = $1
  sub(/:$/, "", part)
  for (i = 2; i <= NF; i++) {
    if ($i in parts) may_use[part, $i] = 1
    else report("layers.txt:" FNR, part " may use only parts that come before it, and " $i " does not")
  }
  parts[part] = 1
}

function add_layer(    i) {
  for (i = 1; i <= NF; i++) {
    if ($i in line_of) report("layers.txt:" FNR, $i " is listed twice")
    if (part_of($i) != part) report("layers.txt:" FNR, $i " does not belong under " part)
    line_of[$i] = FNR
  }
}

function check_include(where, from, header,    to) {
  if (header ~ /(^|\/)\.\.\//) {
    report(where, "write " header " as a path from the root")
    return
  }
  if (header ~ /^tickvm\//) header = "include/" header
  to = folder_of(header)
  # Other libraries' headers have no layer, and a folder that lacks one is reported by itself.
  if (!(to in line_of) || to == from) return
  if (part_of(to) != part_of(from)) {
    if ((part_of(from), part_of(to)) in may_use) return
    report(where, "includes " header ", but " part_of(from) " may not use " part_of(to))
  } else if (line_of[to] >= line_of[from]) {
    report(where, "includes " header ", but " to " is not below " from)
    points_up = 1
  }
}

function check_file(path,    folder, is_first, line, number) {
  folder = folder_of(path)
  is_first = !(folder in has_sources)
  has_sources[folder] = 1
  if (!(folder in line_of)) {
    if (is_first) {
      report(folder, "has no layer. Add it to layers.txt, on a line after the folders that it " \
                     "includes and before those that include it")
    }
    return
  }
  while ((getline line < path) > 0) {
    number++
    if (!sub(/^[ \t]*#[ \t]*include[ \t]*["<]/, "", line)) continue
    sub(/[">].*/, "", line)
    check_include(path ":" number, folder, line)
  }
  close(path)
}

FILENAME != "layers.txt" { check_file($0); next }
{ sub(/\r$/, ""); sub(/#.*/, "") }
/^[^ \t]/ { begin_part(); next }
{ add_layer() }

END {
  for (folder in line_of) {
    if (!(folder in has_sources)) report("layers.txt:" line_of[folder], folder " has no source files")
  }
  if (points_up) {
    print "Move the shared code down, or declare the function in the lower layer's upcalls.h and"
    print "define it in the higher. See \"Layers\" in docs/architecture.md."
  }
  exit failed
}
