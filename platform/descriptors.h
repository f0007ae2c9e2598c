// File descriptors, in a process whose descriptors belong to someone else.

#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <utility>

namespace tickvm::platform {

// Writes all of `bytes`, waiting for room if the descriptor is non-blocking. Returns 0 or an errno.
int WriteAll(int descriptor, std::string_view bytes);

// A descriptor that is kept open while the program runs. A program may close every descriptor that
// it does not know of, and then open a file of its own under the same number. This one is checked
// before each use, so that such a file is never written or closed.
class OwnedDescriptor {
 public:
  // On failure Find returns -1, and errno says why. A regular file or a directory that the program
  // closes is opened again, if it is still at `path`, and then writes go to its end.
  static OwnedDescriptor Open(const std::string& path, int flags, mode_t mode = 0);

  OwnedDescriptor() = default;
  // Takes over `descriptor`, which may be -1, and renumbers it so that the program's next files get
  // the numbers that they would have had.
  explicit OwnedDescriptor(int descriptor);
  OwnedDescriptor(OwnedDescriptor&& other) noexcept : state_(std::exchange(other.state_, {})) {}
  OwnedDescriptor& operator=(OwnedDescriptor other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~OwnedDescriptor() { Close(); }

  // The number to use now, or -1 if the file is lost.
  int Find();
  // Returns 0 or an errno.
  int Close();
  // Lets go of the number without closing it.
  void Forget() { state_ = {}; }

  // Has the file send `signal` to its owner whenever it is ready.
  bool SendSignals(int signal);

 private:
  struct State {
    int number = -1;
    dev_t device = 0;
    ino_t inode = 0;
    int mark = 0;
    std::string path;  // Empty unless it can be opened again.
    int flags = 0;
  };

  bool IsStillOurs() const;

  State state_;
};

// Gives the calling thread an empty table of descriptors to itself, where the system allows that.
// What it opens from then on takes no number from the program, which cannot close it either.
void UseOwnDescriptorTable();

// Marks the open file behind `descriptor` in a way that a program's own files are not, and reads
// that mark. It tells our /dev/null, say, from the program's.
int MarkOpenFile(int descriptor);
int MarkOfOpenFile(int descriptor);

// Claims `name` in an open directory against all other claims, of any process, and leaves no trace
// in the file system. Returns false only if another holds it. It lasts until the directory is
// closed, or is given up.
bool ClaimName(int directory, std::string_view name);
void GiveUpClaims(int directory);

}  // namespace tickvm::platform
