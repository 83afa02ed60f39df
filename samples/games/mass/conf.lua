function love.conf(settings)
    settings.window.title = "Mass"
    settings.window.width, settings.window.height = 1000, 750
    settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
