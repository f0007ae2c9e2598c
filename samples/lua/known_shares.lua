-- Spends a known share of its time in each of several ways. known_shares.cc checks its profile, and
-- provides burn(seconds), burn_and_fail(seconds) and call(function).
local unit = 0.02

local function spin(seconds)
  local stop, sum = os.clock() + seconds, 0
  while os.clock() < stop do
    for i = 1, 20000 do sum = sum + i % 7 end
  end
end

local function plain() spin(2 * unit) end
local function native() burn(unit) end
local function callback() call(function() spin(unit) end) end
local function failing() pcall(function() burn_and_fail(unit) end) end
local function recovered() pcall(error, "lost"); spin(unit) end

local function produce() spin(unit); coroutine.yield() end
local producer = coroutine.wrap(function() while true do pcall(produce) end end)
local function consume() producer() end

local function nested()
  local inner = coroutine.wrap(function() burn(unit); error("lost") end)
  local outer = coroutine.wrap(function() pcall(inner) end)
  outer()
end

local function lines()
  local stop, sum = os.clock() + 2 * unit, 0
  while os.clock() < stop do
    for i = 1, 30000 do sum = sum + i % 7 end
    for i = 1, 10000 do sum = sum + i % 7 end
  end
end

for _ = 1, 10 do
  plain(); native(); callback(); failing(); recovered(); consume(); nested(); lines()
end
