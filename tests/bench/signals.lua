-- The work of signals.lull, in Lua.
local SIZE = 2000
local total, homes, ready, values, count, yield = 0, {}, {}, {}, 0, coroutine.yield
local function listen(home) while true do local rings = yield(home.bell); total = total + rings end end
local function await(routine, signal) signal.count = signal.count + 1; signal[signal.count] = routine end
local function emit(signal, value)
  for i = 1, signal.count do count = count + 1; ready[count], values[count] = signal[i], value end
  signal.count = 0
end
for i = 1, 1000 do
  homes[i] = {bell = {count = 0}}
  for _ = 1, 4 do local routine = coroutine.wrap(listen); await(routine, routine(homes[i])) end
end
for round = 0, SIZE - 1 do
  for i = 1, #homes do emit(homes[i].bell, round % 3) end
  for i = 1, count do await(ready[i], ready[i](values[i])) end
  count = 0
end
print(total)
