// The server's sockets and threads. One thread accepts connections and enforces their deadlines;
// each connection has a thread of its own and serves one request or one DevTools session.

#include "tickvm/profile_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <list>
#include <thread>
#include <tuple>
#include <utility>
// Boost 1.74 uses std::exchange without including <utility>, so these come after it.
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include "absl/strings/str_cat.h"
#include "platform/threads.h"
#include "profiler/serve/devtools_session.h"
#include "profiler/serve/router.h"

namespace tickvm {
namespace serve {
namespace {

namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using Tcp = boost::asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr size_t kMaxConnections = 16;
constexpr std::string_view kBusyReply =
    "HTTP/1.1 503 Too Many Connections\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
constexpr size_t kMaxHeaderSize = 8 << 10;
constexpr size_t kMaxMessageSize = 64 << 10;
constexpr std::chrono::seconds kRequestTimeout(5);
constexpr std::chrono::seconds kReplyTimeout(60);
constexpr std::chrono::milliseconds kDeadlineCheckPeriod(250);

// Whether `events`, or an error, came on `fd` in time. A negative timeout never ends.
bool Await(int fd, short events, std::chrono::milliseconds timeout) {
  pollfd request{.fd = fd, .events = events, .revents = 0};
  return poll(&request, 1, static_cast<int>(timeout.count())) > 0;
}

class Connection {
 public:
  Connection(Tcp::socket socket, const Router& router)
      : socket_(std::move(socket)), fd_(socket_.native_handle()), router_(router) {}

  ~Connection() {
    Interrupt();
    thread_.join();
  }

  bool IsOver() const { return Clock::now() > deadline_.load(); }

 private:
  // Lends the socket to Beast, which would otherwise close it while Interrupt may still use it.
  struct Stream {
    using executor_type = Tcp::socket::executor_type;
    executor_type get_executor() { return socket.get_executor(); }
    size_t read_some(const auto& to, auto&... error) { return socket.read_some(to, error...); }
    size_t write_some(const auto& from, auto&... error) {
      return socket.write_some(from, error...);
    }
    friend void teardown(boost::beast::role_type, Stream&, ErrorCode&) {}
    friend void beast_close_socket(Stream&) {}

    Tcp::socket& socket;
  };

  // Makes whatever the thread is waiting for fail.
  void Interrupt() { shutdown(fd_, SHUT_RDWR); }

  void SetTimeout(std::optional<Clock::duration> timeout) {
    deadline_ = timeout ? Clock::now() + *timeout : Clock::time_point::max();
  }

  void Serve() {
    ErrorCode error;
    boost::beast::flat_buffer buffer;
    http::request_parser<http::empty_body> parser;
    parser.header_limit(kMaxHeaderSize);
    http::read_header(socket_, buffer, parser, error);
    if (error) return Send({HttpStatus::kBadRequest, error.message() + "\n"});

    SetTimeout(std::nullopt);
    const http::request<http::empty_body>& message = parser.get();
    Request request{.method = std::string(message.method_string()),
                    .target = std::string(message.target()),
                    .host = std::string(message[http::field::host]),
                    .origin = std::nullopt,
                    .fetch_site = std::string(message["Sec-Fetch-Site"]),
                    .wants_websocket = websocket::is_upgrade(message)};
    if (message.count(http::field::origin) > 0)
      request.origin.emplace(message[http::field::origin]);
    Response response = router_.Route(
        request, [&](std::chrono::seconds time) { return !Await(fd_, POLLRDHUP, time); });
    if (response.status == HttpStatus::kSwitchingProtocols) return ServeDevTools(message);
    Send(std::move(response));
  }

  void Send(Response response) {
    http::response<http::string_body> message;
    message.result(static_cast<unsigned>(response.status));
    message.set(http::field::content_type, response.content_type);
    message.keep_alive(false);
    message.body() = std::move(response.body);
    message.prepare_payload();
    SetTimeout(kReplyTimeout);
    ErrorCode ignored;
    http::write(socket_, message, ignored);
  }

  void ServeDevTools(const http::request<http::empty_body>& upgrade) {
    websocket::stream<Stream, /*deflateSupported=*/false> stream(Stream{socket_});
    stream.read_message_max(kMaxMessageSize);
    stream.auto_fragment(false);
    DevToolsSession session(router_.options().profile);
    ErrorCode error;
    socket_.set_option(Tcp::socket::keep_alive(true), error);
    stream.accept(upgrade, error);
    while (!error) {
      SetTimeout(std::nullopt);
      boost::beast::flat_buffer message;
      stream.read(message, error);
      if (error) return;
      const std::string reply =
          session.Reply({static_cast<const char*>(message.cdata().data()), message.size()});
      SetTimeout(kReplyTimeout);
      stream.write(boost::asio::buffer(reply), error);
    }
  }

  Tcp::socket socket_;
  const int fd_;
  const Router& router_;
  std::atomic<Clock::time_point> deadline_ = Clock::now() + kRequestTimeout;
  std::thread thread_{[this] {
    Serve();
    deadline_ = Clock::time_point::min();
    Interrupt();
  }};
};

}  // namespace
}  // namespace serve

class ProfileServer::Listener {
 public:
  ~Listener() {
    if (!thread_.joinable()) return;
    stopping_ = true;
    shutdown(acceptor_.native_handle(), SHUT_RDWR);
    thread_.join();
  }

  absl::Status Start(ServerOptions options) {
    try {
      const serve::Tcp::endpoint endpoint =
          *serve::Tcp::resolver(context_).resolve(options.host, std::to_string(options.port));
      acceptor_ = serve::Tcp::acceptor(context_, endpoint);
      acceptor_.non_blocking(true);
      options.port = acceptor_.local_endpoint().port();
    } catch (const boost::system::system_error& error) {
      return absl::UnavailableError(absl::StrCat("cannot listen on ",
                                                 serve::Authority(options.host, options.port), ": ",
                                                 error.code().message()));
    }
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    router_.emplace(std::move(options));
    // Connections inherit this thread's mask, so the host's signals go to none of them either.
    auto thread = platform::StartBackgroundThread("tickvm-server", [this] { Run(); });
    if (!thread.ok()) return thread.status();
    thread_ = *std::move(thread);
    return absl::OkStatus();
  }

  const serve::Router& router() const { return *router_; }
  std::string authority() const {
    return serve::Authority(router_->options().host, router_->options().port);
  }
  bool started_in_this_process() const { return getpid() == process_; }

 private:
  void Run() {
    std::list<serve::Connection> connections;
    while (!stopping_) {
      const auto timeout =
          connections.empty() ? std::chrono::milliseconds(-1) : serve::kDeadlineCheckPeriod;
      const bool pending = serve::Await(acceptor_.native_handle(), POLLIN, timeout);
      connections.remove_if(
          [](const serve::Connection& connection) { return connection.IsOver(); });
      if (pending && !stopping_) Accept(connections);
    }
  }

  void Accept(std::list<serve::Connection>& connections) {
    try {
      serve::Tcp::socket socket = acceptor_.accept();
      fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
      if (connections.size() < serve::kMaxConnections) {
        connections.emplace_back(std::move(socket), *router_);
      } else {
        send(socket.native_handle(), serve::kBusyReply.data(), serve::kBusyReply.size(),
             MSG_DONTWAIT | MSG_NOSIGNAL);
      }
    } catch (const std::runtime_error&) {
      // Out of descriptors or threads. The host goes on, and the client may try again.
      std::this_thread::sleep_for(serve::kDeadlineCheckPeriod);
    }
  }

  const pid_t process_ = getpid();
  boost::asio::io_context context_;
  serve::Tcp::acceptor acceptor_{context_};
  std::optional<serve::Router> router_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

absl::StatusOr<std::unique_ptr<ProfileServer>> ProfileServer::Start(ServerOptions options) {
  auto listener = std::make_unique<Listener>();
  if (absl::Status status = listener->Start(std::move(options)); !status.ok()) return status;
  return std::unique_ptr<ProfileServer>(new ProfileServer(std::move(listener)));
}

ProfileServer::ProfileServer(std::unique_ptr<Listener> listener) : listener_(std::move(listener)) {}

ProfileServer::~ProfileServer() {
  // The child of a fork has none of the threads, and shares the sockets with its parent.
  if (!listener_->started_in_this_process()) std::ignore = listener_.release();
}

uint16_t ProfileServer::port() const { return listener_->router().options().port; }

std::string ProfileServer::websocket_url() const {
  return absl::StrCat("ws://", listener_->authority(), "/", listener_->router().target_id());
}

std::string ProfileServer::pprof_url() const {
  return absl::StrCat("http://", listener_->authority(), std::string(serve::kPprofPath));
}

}  // namespace tickvm
