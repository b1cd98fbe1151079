-- Sends one request over and over, with its placeholders filled by numbers of the same width.
local parts, count = {}, 0

function init(args)
  count = tonumber(args[3])
  local body = io.open(args[2]):read("*a")
  body = body:gsub("@UNIQUE@", "@UNIQUE_NUMBER@")
  if body ~= "" then wrk.headers["Content-Type"] = "application/json" end
  local request = body == "" and wrk.format("GET", args[1])
    or wrk.format("POST", args[1], nil, body)
  local from = 1
  for at, name, after in request:gmatch("()@([%u_]+)@()") do
    parts[#parts + 1] = request:sub(from, at - 1)
    parts[#parts + 1] = name
    from = after
  end
  parts[#parts + 1] = request:sub(from)
end

function request()
  count = count + 1
  local filled = {}
  for index, part in ipairs(parts) do
    if index % 2 == 1 then filled[index] = part
    elseif part == "SESSION" then filled[index] = string.format("%09d", count % 10000)
    elseif part == "TENANT" then filled[index] = string.format("%03d", count % 1000)
    else filled[index] = string.format("%015d", count) end
  end
  return table.concat(filled)
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests":%d,"rate":%f,"p99Ms":%f,"errors":%d}', summary.requests,
    summary.requests / summary.duration * 1e6,
    latency:percentile(99) / 1000, errors.status + errors.connect + errors.read + errors.write + errors.timeout))
end
