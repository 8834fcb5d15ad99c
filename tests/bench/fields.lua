-- The work of fields.lull, in Lua.
local SIZE = 8000
local function update(sim)
  sim.x = sim.x + sim.speed
  sim.energy = sim.energy - 0.25
  if sim.x > 100.0 then sim.x = sim.x - 100.0; sim.laps = sim.laps + 1 end
  if sim.energy < sim.friend.energy then sim.friend.mood = sim.friend.mood + 1 end
  if sim.energy < 10.0 then sim.energy = sim.energy + (50.0 + sim.speed) end
end
local sims = {}
for i = 0, 999 do sims[i + 1] = {x = 0.0, speed = 0.5 + i % 7, energy = 100.0, laps = 0, mood = 0, friend = false} end
for i = 0, 999 do sims[i + 1].friend = sims[(i * 31 + 1) % 1000 + 1] end
for _ = 1, SIZE do for i = 1, #sims do update(sims[i]) end end
local total = 0
for i = 1, #sims do total = total + sims[i].laps + sims[i].mood end
print(total)
